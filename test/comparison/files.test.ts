import { randomBytes } from 'node:crypto';
import { chmod, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDiskImage, createExtImage, runCommand, writeTree } from '../support/images.ts';
import { createTarUpload } from '../support/inputs.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startStack } from '../support/stack.ts';
import { formatFileChanges, waitForComputedResult } from './results.ts';

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

const compareFiles = (from, to, options = {}) => waitForComputedResult(stack, 'compareFiles', { from, to, ...options });
const importTar = async (files, options = {}, name = undefined) =>
  stack.importFile(await createTarUpload(files, name), options);

test('a comparison of two imports lists exactly the changed files, and a text file has a line diff', async () => {
  const largeFile = randomBytes(100_000);
  async function importBuild(files, mode, linkTarget) {
    const dir = writeTree(await createScratchDir(), { 'run.sh': 'exit\n', same: 'same', ...files });
    await chmod(join(dir, 'run.sh'), mode);
    await symlink(linkTarget, join(dir, 'current'));
    return (await stack.importFile({ name: 'build.tar', bytes: runCommand('tar', ['-c', '-C', dir, '.']) })).id;
  }
  const from = await importBuild({ large: largeFile, 'a.conf': 'a\nb\nc\n', old: 'old', here: 'moved' }, 0o644, 'v1');
  largeFile[50_000] ^= 1;
  const to = await importBuild({ large: largeFile, 'a.conf': 'a\nB\nc\n', new: 'new', there: 'moved' }, 0o755, 'v2');

  const result = await compareFiles(from, to);
  expect(result.items.map(({ change, path, differences }) => `${change} ${path} ${differences}`.trim())).toEqual([
    'modified a.conf content',
    'modified current link_target',
    'modified large content',
    'added new',
    'removed old',
    'modified run.sh mode',
    'moved there',
  ]);
  expect(result.counts).toMatchObject({ modified: 4, added: 1, removed: 1, moved: 1, unknown: 0, unchanged: 1 });
  expect(result.items.at(-1)).toMatchObject({ from: { path: 'here', import_id: from }, to: { import_id: to } });
  expect(formatFileChanges(await compareFiles(from, to, { change: 'added,removed', q: 'NE' }))).toEqual(['added new']);
  expect(await Array.fromAsync(stack.client.iterateItems('compareFiles', { from, to, limit: 2 }))).toEqual(
    result.items,
  );

  const getTextDiff = (row) => stack.call('compareText', { from: row.from.blake3, to: row.to.blake3 });
  const [{ lines }] = (await getTextDiff(result.items[0])).hunks;
  expect(lines.map(({ change, text }) => `${change} ${text}`)).toEqual(['same a', 'removed b', 'added B', 'same c']);
  expect(await getTextDiff(result.items[2])).toMatchObject({ binary: true, hunks: [] });
});

test('a large text file is diffed, and different non-UTF-8 bytes are distinguished', async () => {
  const createLog = (lastLine) =>
    Buffer.from(`${Array.from({ length: 50_000 }, (_, index) => index).join('\n')}\n${lastLine}\n`, 'latin1');
  const [from, to] = [await importTar({ log: createLog('caf\xe9') }), await importTar({ log: createLog('caf\xe8') })];
  const [row] = (await compareFiles(from.id, to.id)).items;
  const { hunks } = await stack.call('compareText', { from: row.from.blake3, to: row.to.blake3, context: 0 });
  expect(hunks).toMatchObject([{ from_start: 50_001, lines: [{ text: 'café' }, { text: 'cafè' }] }]);
});

test('partial updates are overlaid on the preceding full image, and releases are listed in version order', async () => {
  const dir = await createScratchDir();
  const rootDir = writeTree(join(dir, 'root'), { 'etc/issue': '1.9', 'opt/game/rules': 'r1', 'opt/game/art': 'art' });
  const cardImage = createDiskImage(join(dir, 'card.img'), [createExtImage(join(dir, 'root.img'), rootDir)]);
  const createLabels = (version, partial) => ({ product: 'table', version, partial });
  const secondUpdate = await importTar({ 'opt/game/rules': 'r3', 'opt/game/extra': 'new' }, createLabels('1.11', true));
  await importTar({ 'rootfs/etc/issue': '1.10', 'rootfs/opt/game/rules': 'r2' }, createLabels('1.10', true));
  await stack.importFile(cardImage, createLabels('1.9', false));

  const releases = await stack.listItems('listReleases', { product: 'table' });
  expect(releases.map(({ id, partial, state }) => `${id} ${partial} ${state}`)).toEqual([
    'table@1.9 false ready',
    'table@1.10 true ready',
    'table@1.11 true ready',
  ]);
  expect(releases[0].added_bytes).toBeGreaterThan(0);
  expect(await stack.listItems('listProducts')).toMatchObject([
    { product: 'table', release_count: 3, latest_version: '1.11' },
  ]);

  const updateComparison = await compareFiles('table@1.10', 'table@1.11');
  expect(formatFileChanges(updateComparison)).toEqual([
    'added partition1/opt/game/extra',
    'modified partition1/opt/game/rules',
  ]);
  expect(updateComparison.items[0].to).toMatchObject({ import_id: secondUpdate.id, path: 'opt/game/extra' });
  expect(formatFileChanges(await compareFiles('table@1.9', secondUpdate.id))).toEqual([
    'modified partition1/etc/issue',
    ...formatFileChanges(updateComparison),
  ]);

  const hasPath = async (path) =>
    (await stack.call('findComparedPath', { from: 'table@1.11', to: 'table@1.11', path })).found;
  expect(await hasPath('partition1/opt/game/extra')).toBe(true);
  expect(await hasPath('partition1/etc/extra')).toBe(false);
});

test('files absent from a partial update without a base release are never reported as removed', async () => {
  const fullImport = await importTar({ 'etc/a': 'a', 'etc/b': 'b' });
  const update = await importTar({ 'etc/a': 'A' }, { partial: true });
  expect(formatFileChanges(await compareFiles(fullImport.id, update.id))).toEqual(['modified etc/a']);
  const reversedComparison = await compareFiles(update.id, fullImport.id);
  expect(formatFileChanges(reversedComparison)).toEqual(['modified etc/a', 'unknown etc/b']);
  expect(reversedComparison.items[1].gap).toEqual({ side: 'from', path: '', status: 'partial' });
});

test('the disks of two releases are paired by name, regardless of upload order', async () => {
  const createLabels = (version) => ({ product: 'two-disks', version });
  const bootUpload = await createTarUpload({ id: 'boot' });
  await stack.importFile({ ...bootUpload, name: 'boot-1.tar' }, createLabels('1'));
  await importTar({ id: 'root 1' }, createLabels('1'), 'root-1.tar');
  await importTar({ id: 'root 2' }, createLabels('2'), 'root-2.tar');
  await stack.importFile({ ...bootUpload, name: 'boot-2.tar' }, createLabels('2'));
  expect(formatFileChanges(await compareFiles('two-disks@1', 'two-disks@2'))).toEqual(['modified (part 2)/id']);
  expect(await stack.call('findComparedPath', { from: 'two-disks@1', to: 'two-disks@1', path: '(part 2)/id' })).toEqual(
    {
      found: true,
    },
  );
});

test('releases whose product and version concatenate to the same string have different ids', async () => {
  await importTar({ id: 'first' }, { product: 'acme@home', version: '1.0' });
  expect((await compareFiles('acme@home@1.0', 'acme%40home@1.0')).items).toEqual([]);
  await importTar({ id: 'second' }, { product: 'acme', version: 'home@1.0' });
  const ids = (await stack.listItems('listReleases')).map(({ id }) => id).filter((id) => id.startsWith('acme'));
  expect(ids).toEqual(['acme@home%401.0', 'acme%40home@1.0']);
  expect(formatFileChanges(await compareFiles(...ids))).toEqual(['modified id']);
  await expect(compareFiles('acme@home@1.0', ids[0])).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining(ids.join(' or ')),
  });
});

test('a cursor past the last row returns an empty page', async () => {
  const [from, to] = [await importTar({ a: 'one' }), await importTar({ a: 'two' })];
  const input = { id: from.id, from: from.id, to: to.id, cursor: '9007199254740990' };
  for (const route of ['listFiles', 'listPrograms', 'listReleases', 'compareFiles', 'comparePrograms']) {
    expect(await waitForComputedResult(stack, route, input), route).toMatchObject({ items: [], next: null });
  }
});

test('files missing from a truncated upload are reported and counted as unknown', async () => {
  const completeUpload = await createTarUpload({ a: 'a', b: randomBytes(20_000), c: 'c' });
  const from = await stack.importFile(completeUpload);
  const to = await stack.importFile({ name: 'truncated.tar', bytes: completeUpload.bytes.subarray(0, 10_000) });
  const { items, counts } = await compareFiles(from.id, to.id);
  expect(counts).toMatchObject({ removed: 0, modified: 0, added: 0, unknown: items.length });
  expect(items.find(({ path }) => path === 'c').gap).toMatchObject({ side: 'to', status: 'truncated' });
});

test('changed programs without an analysis are counted as not_analysed', async () => {
  const importProgram = async (file) => importTar({ 'opt/app': await readFile(file) }, { analyze: 'none' });
  const [from, to] = [await importProgram('/bin/true'), await importProgram('/bin/false')];
  const { counts, items } = await compareFiles(from.id, to.id);
  expect(counts).toMatchObject({ changed_programs: 1, not_analysed: 1 });
  expect(items[0].program).toMatchObject({ state: 'not_analysed', functions: null, to: { state: 'skipped' } });
});

test('a nonexistent release returns 404 with its id in the message', async () => {
  await expect(compareFiles('table@1.9', 'table@7')).rejects.toMatchObject({
    status: 404,
    message: expect.stringContaining('"table@7"'),
  });
});

test('a pending comparison does not block the gateway, deletion or garbage collection', async () => {
  const [from, to] = [await importTar({ a: 'one' }), await importTar({ a: 'two' })];
  await stack.servicesByName.analysis.stop();
  const response = await stack.client.fetch('compareFiles', { from: from.id, to: to.id });
  expect([response.status, await response.json()]).toMatchObject([202, { state: 'pending', items: [] }]);
  await stack.call('collectGarbage');
  await stack.call('deleteImport', { id: to.id });
  expect(await stack.query('select from comparisons where $1 = any(import_ids)', [to.id])).toEqual([]);
  await stack.startService('analysis');
  await stack.waitUntilIdle();
});
