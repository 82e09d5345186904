import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { locateToolchain } from '@firmstack/ghidra';
import { hashBlake3 } from '@firmstack/model';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fetchDebianPackage } from './support/debian.ts';
import { analyzeHeadless } from './support/headless.ts';
import { createDiskImage, createExtImage, createFatImage, createImageUsbImage, writeTree } from './support/images.ts';
import { listFilesRecursively } from './support/inputs.ts';
import { createScratchDir } from './support/scratch.ts';
import { startStack, waitUntil } from './support/stack.ts';

const FORENSICS_SAMPLES_DIR = '/usr/share/forensics-samples';

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

const readDebianFile = async (name, architecture, path) =>
  readFile(join(await fetchDebianPackage(name, { architecture }), path));

test('an uploaded SD card image is extracted and decompiled, and its files, original and GZF are served intact', {
  timeout: 300_000,
}, async () => {
  const dir = await createScratchDir();
  const bootFiles = { 'config.txt': 'arm_64bit=1\n', 'overlays/Long File Name.gz': gzipSync('nested') };
  const rootFiles = {
    'bin/hostname': await readDebianFile('hostname', 'amd64', 'bin/hostname'),
    'opt/arm/hostname': await readDebianFile('hostname', 'arm64', 'bin/hostname'),
    'etc/issue': 'Example 1.0\n',
  };
  const partitions = [
    createFatImage(join(dir, 'boot.img'), writeTree(join(dir, 'boot'), bootFiles)),
    createExtImage(join(dir, 'root.img'), writeTree(join(dir, 'root'), rootFiles)),
  ];
  const cardImage = createImageUsbImage(join(dir, 'card.bin'), createDiskImage(join(dir, 'disk.img'), partitions));

  const { stdout } = await execa('curl', ['-sS', '--fail-with-body', '-F', `f=@${cardImage}`, `${stack.url}/upload`]);
  const [{ id }] = JSON.parse(stdout).accepted;
  const completedImport = await stack.waitForImport(id, 'completed', { timeoutMs: 240_000 });
  expect(completedImport).toMatchObject({
    name: 'card.bin',
    blake3: hashBlake3(await readFile(cardImage)),
    warnings: [],
    error: null,
  });
  expect(completedImport.stages.map(({ state }) => state)).toEqual([
    'completed',
    'completed',
    'skipped',
    'completed',
    'completed',
  ]);

  const expected = Object.entries({
    partition1: { ...bootFiles, 'overlays/Long File Name.gz/content': 'nested' },
    partition2: rootFiles,
  }).flatMap(([partition, files]) =>
    Object.entries(files).map(([path, bytes]) => [`${partition}/${path}`, hashBlake3(bytes)]),
  );
  const files = (await stack.listItems('listFiles', { id })).filter(({ type }) => type === 'file');
  expect(Object.fromEntries(files.map((file) => [file.path, file.blake3]))).toEqual(Object.fromEntries(expected));
  for (const file of files)
    expect(hashBlake3(await stack.downloadBytes('getBlob', { blake3: file.blake3 }))).toBe(file.blake3);
  expect((await stack.downloadBytes('getOriginal', { id })).equals(await readFile(cardImage))).toBe(true);
  await waitUntil(async () => (await listFilesRecursively(join(stack.dataDir, 'spool'))).length === 0);

  const programs = await stack.listItems('listPrograms', { id });
  expect(programs).toMatchObject([
    { path: 'partition2/bin/hostname', architecture: 'x86-64', state: 'completed', reused: false },
    { path: 'partition2/opt/arm/hostname', architecture: 'aarch64', state: 'completed', reused: false },
  ]);
  expect(completedImport.progress.done).toBe(programs[0].function_count + programs[1].function_count);
  for (const { analysis_id, function_count } of programs) {
    const functions = await stack.listItems('listFunctions', { id: analysis_id });
    expect(functions).toHaveLength(function_count);
    const sethostnameFunctions = functions.filter(({ name }) => name === 'sethostname');
    const functionDetails = await Promise.all(
      sethostnameFunctions.map(({ address }) => stack.call('getFunction', { id: analysis_id, address })),
    );
    const caller = functionDetails.flatMap(({ callers }) => callers).find(({ name }) => name !== 'sethostname');
    const { code } = await stack.call('getFunction', { id: analysis_id, address: caller.address });
    expect(code).toMatch(/sethostname\(.+\);/);
    expect(code).toContain('you must be root to change the host name');
    expect((await stack.downloadBytes('getSource', { id: analysis_id })).toString()).toContain(code);
  }

  const { analysis_id } = programs[1];
  const gzfFile = join(dir, 'hostname.gzf');
  await writeFile(gzfFile, await stack.downloadBytes('getGzf', { id: analysis_id }));
  const scriptArgs = [
    '-scriptPath',
    join(import.meta.dirname, 'fixtures/scripts'),
    '-postScript',
    'PrintEntryPoints.java',
  ];
  const output = await analyzeHeadless(await locateToolchain(), dir, [
    dir,
    'opened',
    '-import',
    gzfFile,
    '-noanalysis',
    ...scriptArgs,
  ]);
  const ghidraAddresses = [...output.matchAll(/entry=(\w+)/g)].map(([, address]) => address);
  expect(ghidraAddresses).toEqual(
    (await stack.listItems('listFunctions', { id: analysis_id })).map(({ address }) => address),
  );
});

test('a PE program is decompiled', { timeout: 300_000 }, async () => {
  const bytes = await readDebianFile('libz-mingw-w64', 'all', 'usr/x86_64-w64-mingw32/lib/zlib1.dll');
  const id = await stack.uploadFile({ name: 'zlib1.dll', bytes });
  await stack.waitForImport(id, 'completed', { timeoutMs: 280_000 });
  const [program] = await stack.listItems('listPrograms', { id });
  expect(program).toMatchObject({ path: '', format: 'pe', architecture: 'x86-64' });
  const [{ address }] = await stack.listItems('listFunctions', { id: program.analysis_id, q: 'zlibVersion' });
  expect((await stack.call('getFunction', { id: program.analysis_id, address })).code).toMatch(/return "1\.\d/);
});

test.each(['ext4', 'vfat'])("all 18 files of Debian's %s forensics sample are extracted", async (fileSystem) => {
  const { id } = await stack.importFile(`${FORENSICS_SAMPLES_DIR}/fs.${fileSystem}.xz`);
  const entries = await stack.listItems('listFiles', { id });
  const files = entries.filter(({ type, path }) => type === 'file' && path.split('/').length === 3);
  expect(files).toHaveLength(18);
  const expectedContents = await Promise.all(
    files.map(({ path }) => readFile(path.replace('partition1', `${FORENSICS_SAMPLES_DIR}/original-files`))),
  );
  // Debian modified two of the original PNG files after it built the images.
  const mismatchedFiles = files.filter((file, index) => file.blake3 !== hashBlake3(expectedContents[index]));
  expect(mismatchedFiles.map(({ path }) => path.split('.').at(-1))).toEqual(['png', 'png']);
});
