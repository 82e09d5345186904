import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createCliRunner } from './support/cli.ts';
import { createExtImage, runCommand, writeTree } from './support/images.ts';
import { startStack } from './support/stack.ts';

let stack;
let dir;
let cli;

/** `bonus` is a constant in `opt/game` and a value in `etc/game.conf`. The other files do not depend on it. */
function createCardImage(name, bonus) {
  const rootDir = writeTree(join(dir, `${name}.root`), {
    'etc/game.conf': `balls = 3\nreplay = ${bonus}\n`,
    'opt/readme': 'x',
  });
  const compileProgram = (path, input) =>
    runCommand('gcc', ['-nostdlib', '-static', '-x', 'c', '-', '-o', join(rootDir, path)], { input });
  compileProgram('opt/game', `int bonus(int n) { return n + ${bonus}; } void _start(void) { bonus(1); }`);
  compileProgram('opt/tool', 'void _start(void) {}');
  return createExtImage(join(dir, name), rootDir);
}

beforeAll(async () => {
  stack = await startStack({ settings: { analysis_workers: 1 } });
  dir = await mkdtemp(join(tmpdir(), 'firmstack-cli-'));
  cli = createCliRunner(dir, { FS_URL: stack.url });
  createCardImage('old.img', 0x111);
  createCardImage('new.img', 0x222);
}, 200_000);

afterAll(async () => {
  await stack?.stop();
  await rm(dir, { recursive: true, force: true });
});

test('without analysis, a changed program is reported as not compared', async () => {
  const result = await cli('diff', 'old.img', 'new.img', '--no-analyze');
  expect(result.exitCode, result.stderr).toBe(7);
  expect(result.stdout).toMatch(/^M opt\/game .*\n\nFunctions of opt\/game\n\? The program is not analyzed/m);
  expect(result.stderr).toContain('old.img: Uploading');
  expect(await stack.query('select from analyses')).toEqual([]);
});

test('diff of two local files shows the changed function and analyzes only the changed program', {
  timeout: 300_000,
}, async () => {
  const { exitCode, stdout, stderr } = await cli('diff', 'old.img', 'new.img', '--code');
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toMatch(/^Files: 2 modified, \d+ unchanged$/m);
  expect(stdout).toMatch(/^M etc\/game.conf.*\n +@@ -1 \+1 @@\n +balls = 3\n +-replay = 273\n +\+replay = 546$/m);
  expect(stdout).toMatch(/^Functions of opt\/game: 1 modified, 1 unchanged\nM bonus /m);
  expect(stdout).toMatch(/^ +- +return param_1 \+ 0x111;\n +\+ +return param_1 \+ 0x222;$/m);
  expect(stderr).not.toContain('Uploading');
  expect(await stack.listItems('listImports')).toHaveLength(2);
  expect(await stack.query('select from analyses')).toHaveLength(2);
});

test('diff accepts ids and releases, filters by path or function, and supports --exit-code', async () => {
  const [oldImport] = (
    await cli.runJson('import', 'old.img', '--product', 'a@b', '--version', '1', '--analyze', 'opt/game', '--wait')
  ).items;
  expect(oldImport.programs).toMatchObject({ found: 2, selected: 1 });
  const [newImport] = await stack.listItems('listImports', { q: 'new.img' });
  const result = await cli.runJson('diff', 'a@b@1', newImport.id, '--function', 'bonus');
  expect(result).toMatchObject({ from: 'a%40b@1', to: newImport.id, complete: true, files: [{ path: 'opt/game' }] });
  const [changedFunction] = result.programs[0].changed_functions;
  expect(changedFunction.rows.filter(({ change }) => change !== 'same')).toHaveLength(1);

  expect(await cli.runJson('diff', 'old.img', 'new.img', 'etc')).toMatchObject({
    files: [{ path: 'etc/game.conf' }],
    programs: [],
  });
  expect((await cli('diff', 'old.img', 'new.img', '--exit-code')).exitCode).toBe(8);
  expect(await cli('diff', 'old.img', 'a@b@1', '--exit-code')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('No differences.'),
  });
  expect(await cli('diff', 'old.img', 'nwe.img')).toMatchObject({
    exitCode: 3,
    stderr: 'error: There is no file, import or release "nwe.img".',
  });
});

test('diff --exit-code fails for a path that is on neither side, and exits with 0 for an unchanged path', async () => {
  const diffPaths = (...paths) => cli('diff', 'old.img', 'new.img', ...paths, '--exit-code');
  expect(await diffPaths('opt/readme')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('No differences.'),
  });
  expect(await diffPaths('opt/readme', 'etc/gmae.conf')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Neither side has the path "etc/gmae.conf"'),
  });
  expect(await diffPaths('etc/*.conf')).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('not a glob') });
  expect((await diffPaths('.', 'opt/readme')).exitCode).toBe(8);
});

test('code lists programs and functions and prints their C, and search finds that C', async () => {
  expect((await cli('code', 'new.img')).stdout).toMatch(
    /^completed +x86-64 +2 +opt\/game\nskipped +x86-64 +opt\/tool$/m,
  );
  const { address } = (await cli.runJson('code', 'new.img', 'game')).items.find(({ name }) => name === 'bonus');
  expect((await cli('code', 'new.img', '/opt/game', 'bonus')).stdout).toContain('return param_1 + 0x222;');
  expect((await cli('code', 'new.img', 'game', `0x${address}`, '--asm')).stdout).toMatch(/ADD +EAX,0x222/);
  expect((await cli('code', 'new.img', 'game', '--all')).stdout).toContain('bonus(1);');
  expect(await cli('code', 'new.img', 'game', 'bonu')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Did you mean bonus?'),
  });
  const { analysis_id: id } = await cli.runJson('code', 'new.img', 'game', 'bonus');
  await cli.runJson('code', 'new.img', 'game', '--gzf', 'game.gzf');
  expect((await readFile(join(dir, 'game.gzf'))).equals(await stack.downloadBytes('getGzf', { id }))).toBe(true);

  const searchResult = await cli('search', '0x222');
  expect(searchResult.stdout).toMatch(/^code +new.img +opt\/game +bonus:\d+ +return param_1 \+ 0x222;$/);
  expect(searchResult.stderr).toMatch(/Not searched: \d programs? not analyzed/);
  expect((await cli('search', 'no such text')).exitCode).toBe(3);
});
