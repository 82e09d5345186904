import { linkSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3 } from '@firmstack/model';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { Extractor } from '../src/index.ts';
import { createExtractRequest } from './support/extraction.ts';

/** A mock parser process that writes its first command-line argument to stdout before it responds to `extract`. */
const MOCK_PARSER_SCRIPT = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  process.stdout.write((method === 'extract' ? process.argv[1] : '') + JSON.stringify({ id }) + '\\n');
});`;

const HASH = hashBlake3('data');
const ENTRY = { path: 'etc/version', type: 'file', size: 4, status: 'ok', blake3: HASH };
const EMPTY_RESULT = { entries: [], contents: [], warnings: [], containers: [], internalErrors: [] };
const PARSER_DIED = { code: 'parser_died', kind: 'retryable' };

const createContent = (file) => ({ blake3: HASH, size: 4, extents: [{ offset: 0, length: 4, file, fileOffset: 0 }] });
const formatNotification = (method, params) => `${JSON.stringify({ method, params })}\n`;
const formatResultPart = (fields) => formatNotification('addResultPart', { ...EMPTY_RESULT, ...fields });

/** Returns a request whose scratch directory has one valid file, and links to files outside that directory. */
async function createRequest() {
  const dir = realpathSync(await createScratchDir());
  const request = await createExtractRequest(Buffer.from('data'), dir);
  for (const path of ['scratch/directory', 'scratch-sibling']) mkdirSync(join(dir, path), { recursive: true });
  for (const path of ['scratch/data', 'scratch-sibling/data', 'outside']) writeFileSync(join(dir, path), 'data');
  writeFileSync(join(dir, 'linked'), 'data');
  linkSync(join(dir, 'linked'), join(dir, 'scratch/hard-link'));
  symlinkSync('../outside', join(dir, 'scratch/file-link'));
  symlinkSync('..', join(dir, 'scratch/directory-link'));
  return { dir, request };
}

function extractWithMockParser(dir, request, parserOutput) {
  const sandbox = {
    spawn: ({ signal }, streams) =>
      execa(process.execPath, ['-e', MOCK_PARSER_SCRIPT, parserOutput], { ...streams, cancelSignal: signal }),
    grantRead() {},
    grantWrite() {},
  };
  const extractor = new Extractor({ sandbox, dir, uploadDirs: [] });
  onTestFinished(() => extractor.close());
  return extractor.extract(request);
}

test('result parts with extents in the original and in the scratch directory are concatenated', async () => {
  const { dir, request } = await createRequest();
  const entries = [
    { ...ENTRY, path: '' },
    { ...ENTRY, path: '%2E%2E/.../.a\n' },
  ];
  const contents = [request.file, join(request.scratchDir, 'data')].map(createContent);
  const output = entries.map((entry, index) => formatResultPart({ entries: [entry], contents: [contents[index]] }));
  expect(await extractWithMockParser(dir, request, output.join(''))).toEqual({ ...EMPTY_RESULT, entries, contents });
});

test.for([
  'outside',
  'scratch-sibling/data',
  'scratch/../outside',
  'scratch/file-link',
  'scratch/directory-link/outside',
  'scratch/hard-link',
  'scratch/directory',
  'scratch/missing',
])('an extent in %s is rejected', async (path) => {
  const { dir, request } = await createRequest();
  const output = formatResultPart({ contents: [createContent(`${dir}/${path}`)] });
  const expectedError = { ...PARSER_DIED, message: expect.stringContaining('neither the original nor a scratch file') };
  await expect(extractWithMockParser(dir, request, output)).rejects.toMatchObject(expectedError);
});

test('a leaf with an invalid extent is not passed to onLeaves', async () => {
  const { dir, request } = await createRequest();
  const onLeaves = vi.fn();
  const output = formatNotification('addLeaves', [createContent(join(dir, 'outside'))]);
  await expect(extractWithMockParser(dir, { ...request, onLeaves }, output)).rejects.toMatchObject(PARSER_DIED);
  expect(onLeaves).not.toHaveBeenCalled();
});

test.for([
  ...['/etc', 'etc/', 'a//b', '..', 'a/../b', 'a/.', 'a\0'].map((path) => ({ path })),
  { blake3: '../packs' },
  { size: -1 },
  { status: 'unknown' },
  { extraField: 1 },
])('an entry with %j is rejected', async (fields) => {
  const { dir, request } = await createRequest();
  const output = formatResultPart({ entries: [{ ...ENTRY, ...fields }] });
  const expectedError = { ...PARSER_DIED, message: expect.stringContaining('entries.0') };
  await expect(extractWithMockParser(dir, request, output)).rejects.toMatchObject(expectedError);
});

test.for([
  ['an incomplete line', '{"method": "addRes\n'],
  ['an unknown method', formatNotification('readFile', {})],
])('%s is rejected', async ([, output]) => {
  const { dir, request } = await createRequest();
  await expect(extractWithMockParser(dir, request, output)).rejects.toMatchObject(PARSER_DIED);
});
