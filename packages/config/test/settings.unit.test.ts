import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { divideWorkspace, loadConfig } from '../src/index.ts';

async function writeConfigFile(text) {
  const file = join(await createScratchDir(), 'firmstack.yaml');
  await writeFile(file, text);
  return file;
}

test('the defaults listen on loopback and use one preparation worker and two analysis workers', () => {
  expect(loadConfig({})).toMatchObject({
    host: '127.0.0.1',
    port: 8080,
    preparation_workers: 1,
    analysis_workers: 2,
    queue_capacity: 1000,
    shutdown_grace: 20_000,
    download_hosts: [],
  });
});

test('the environment overrides the file, and FS_WORKERS sets preparation_workers', async () => {
  const FS_CONFIG = await writeConfigFile('{"port": 1, "analysis_workers": 3, "workspace_bytes": "80 GiB"}');
  expect(loadConfig({ FS_CONFIG, FS_PORT: '2', FS_WORKERS: '4', FS_PROCESSING_ENABLED: 'False' })).toMatchObject({
    port: 2,
    analysis_workers: 3,
    preparation_workers: 4,
    workspace_bytes: 80 * GiB,
    processing_enabled: false,
  });
});

test('a file with a BOM, CRLF line endings, a comment and an empty value is accepted', async () => {
  const FS_CONFIG = await writeConfigFile(
    '\ufeff# mine\r\nport: 9000\r\ndone_dir:\r\ndownload_hosts: [a.example, b.example]\r\n',
  );
  expect(loadConfig({ FS_CONFIG })).toMatchObject({
    port: 9000,
    done_dir: undefined,
    download_hosts: ['a.example', 'b.example'],
  });
});

test('the error for an invalid value or an unknown key names the setting and the allowed values', async () => {
  expect(() => loadConfig({ FS_ANALYSIS_WORKERS: '9' })).toThrow('analysis_workers: must be an integer from 1 to 8');
  expect(() => loadConfig({ FS_MAX_HEAP: '4 apples' })).toThrow('max_heap: must be a size of 64MiB or more');
  const FS_CONFIG = await writeConfigFile('prot: 1');
  expect(() => loadConfig({ FS_CONFIG })).toThrow('prot: no such setting');
});

test('the error for a malformed file does not quote its contents', async () => {
  const FS_CONFIG = await writeConfigFile('token: "hunter2\nport: [');
  expect(() => loadConfig({ FS_CONFIG })).toThrow(/^(?!.*hunter2).*cannot be read.*line \d/s);
});

test.each([
  [64, 2, 1, 6, 52],
  [80, 4, 3, 6, 56 / 3],
  [8, 2, 2, 2, 2],
])(
  'a workspace of %i GiB with %i analysis and %i preparation workers has slot quotas of %d and %d GiB',
  (workspaceGiB, analysis, preparation, analysisGiB, preparationGiB) => {
    expect(divideWorkspace(workspaceGiB * GiB, { analysis, preparation })).toEqual({
      analysisBytes: analysisGiB * GiB,
      preparationBytes: Math.floor(preparationGiB * GiB),
    });
  },
);
