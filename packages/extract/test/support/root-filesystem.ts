import { linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeBytes, encodeName, hashBlake3 } from '@firmstack/model';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { generateCompressibleBytes, generateRandomBytes } from './sample-bytes.ts';

// A tree, which `buildImage` packs with a format's own tool, maps paths to members. A member has `data` (a file),
// `target` (a symbolic link), `hardLink` (another path) or `mknodArgs` (a device or FIFO), and optionally `mode`, `uid`
// and `gid`. Paths and link targets are Latin-1 strings, so they can represent any bytes.

const encodeLatin1 = (text) => Buffer.from(text, 'latin1');

const segmentArbitrary = fc
  .tuple(
    fc.constantFrom(generateRandomBytes, generateCompressibleBytes, (size) => Buffer.alloc(size)),
    fc.oneof(fc.nat(300), fc.integer({ min: 3000, max: 150_000 }), fc.constantFrom(4096, 8192, 131_072)),
    fc.nat(2),
  )
  .map(([generateBytes, size, seed]) => generateBytes(size, seed));
const nameArbitrary = fc.oneof(
  fc.stringMatching(/^[a-zA-Z][a-zA-Z0-9 _%'-]{0,12}$/),
  fc.constantFrom('caf\xe9', 'caf\xe8', 'caf\xc3\xa9', 'a.png', 'A.png', 'n'.repeat(200)),
);
const modeAndOwnerArbitraries = {
  mode: fc.constantFrom(0o644, 0o755, 0o4711, 0o600),
  uid: fc.nat(3000),
  gid: fc.nat(255),
};
const fileArbitrary = fc.record({
  ...modeAndOwnerArbitraries,
  data: fc.array(segmentArbitrary, { maxLength: 3 }).map(Buffer.concat),
});
const leafArbitrary = fc.oneof(
  { weight: 5, arbitrary: fileArbitrary },
  fc.record({ target: fc.constantFrom('../up', '/etc/passwd', 'nowhere', 'a/./b\xff') }),
  fc.record({ ...modeAndOwnerArbitraries, mknodArgs: fc.constantFrom('p', 'c 5 1', 'b 8 200') }),
);

/** Generates trees for `buildImage`: objects that map paths to members. */
export const rootTreeArbitrary = fc
  .array(fc.tuple(fc.array(fc.constantFrom('.d', '.e\xff', '.f'), { maxLength: 3 }), nameArbitrary, leafArbitrary), {
    minLength: 2,
    maxLength: 10,
    size: 'max',
  })
  .map((rows) =>
    Object.fromEntries(rows.map(([parents, baseName, member]) => [[...parents, baseName].join('/'), member])),
  );

/** A tree with one member of each kind that other extractors drop or alter. */
export const EDGE_CASE_TREE = {
  'bin/busybox': { data: generateCompressibleBytes(300_000), mode: 0o4755, uid: 0, gid: 0 },
  'bin/sh': { hardLink: 'bin/busybox' },
  'dev/console': { mknodArgs: 'c 5 1', mode: 0o600, uid: 0, gid: 5 },
  'dev/initctl': { mknodArgs: 'p', mode: 0o620, uid: 7, gid: 8 },
  'etc/empty': { data: Buffer.alloc(0) },
  'etc/absolute': { target: '/etc/passwd' },
  'etc/dangling': { target: '../../nowhere' },
  'www/caf\xe8': { data: Buffer.from('grave') },
  'www/caf\xe9': { data: Buffer.from('acute') },
  'www/a.png': { data: Buffer.from('lower') },
  'www/A.png': { data: Buffer.from('upper') },
  'var/sparse': { data: Buffer.concat([Buffer.alloc(400_000), generateRandomBytes(5000), Buffer.alloc(300_000)]) },
};

/** Runs `script` under fakeroot, with `tree` in the directory `root`, and returns the file `image` that it writes. */
export async function buildImage(tree, script) {
  const dir = await createScratchDir();
  const resolvePath = (path) => Buffer.concat([Buffer.from(`${dir}/root/`), encodeLatin1(path)]);
  const scriptLines = ['set -e', 'PATH=$PATH:/usr/sbin:/sbin'];
  mkdirSync(resolvePath(''));
  for (const [path, { data, target, hardLink, mknodArgs, mode, uid, gid }] of Object.entries(tree)) {
    const quotedPath = `'root/${path.replaceAll("'", `'\\''`)}'`;
    mkdirSync(resolvePath(path.replace(/[^/]*$/, '')), { recursive: true });
    if (data) writeFileSync(resolvePath(path), data);
    if (target) symlinkSync(encodeLatin1(target), resolvePath(path));
    if (hardLink) linkSync(resolvePath(hardLink), resolvePath(path));
    if (mknodArgs) scriptLines.push(`mknod ${quotedPath} ${mknodArgs}`);
    if (mode) scriptLines.push(`chown ${uid}:${gid} ${quotedPath}`, `chmod ${mode.toString(8)} ${quotedPath}`);
  }
  writeFileSync(join(dir, 'script'), encodeLatin1([...scriptLines, script].join('\n')));
  await execa('fakeroot', ['sh', 'script'], { cwd: dir, env: { LC_ALL: 'C.UTF-8', SOURCE_DATE_EPOCH: '1' } });
  return readFileSync(join(dir, 'image'));
}

/** Returns the expected fields of each entry that is not a directory, by path. */
export function getExpectedEntries(tree, { hasModeAndOwner = true, prefix = '' } = {}) {
  const toExpectedEntry = ({ data, target, hardLink, mknodArgs, mode, uid, gid }) => {
    if (hardLink) return toExpectedEntry(tree[hardLink]);
    const commonFields = { status: 'ok', ...(mode && hasModeAndOwner && { mode, uid, gid }) };
    if (data) return { ...commonFields, type: 'file', size: data.length, blake3: hashBlake3(data) };
    if (target) return { ...commonFields, type: 'symlink', linkTarget: encodeBytes(encodeLatin1(target)) };
    return mknodArgs === 'p'
      ? { ...commonFields, type: 'fifo' }
      : { ...commonFields, type: 'device', device: mknodArgs.replace(/ (\d+)$/, ':$1') };
  };
  const encodePath = (path) =>
    path
      .split('/')
      .map((name) => encodeName(encodeLatin1(name)))
      .join('/');
  return Object.fromEntries(
    Object.entries(tree).map(([path, member]) => [prefix + encodePath(path), toExpectedEntry(member)]),
  );
}

export function getActualEntries({ entries }) {
  return Object.fromEntries(
    entries.filter(({ path, type }) => path && type !== 'directory').map((entry) => [entry.path, entry]),
  );
}

/** Asserts that `result` has no warnings and exactly the entries of `tree`. `options` are for `getExpectedEntries`. */
export function expectTree(result, tree, options) {
  const [actual, expected] = [getActualEntries(result), getExpectedEntries(tree, options)];
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
  expect(actual).toMatchObject(expected);
  expect(result.warnings).toEqual([]);
}

/** Returns a tree with the compressible files `a`, `b` and `c`. */
export const createThreeFileTree = (fileSizeBytes) => ({
  a: { data: generateCompressibleBytes(fileSizeBytes, 1) },
  b: { data: generateCompressibleBytes(fileSizeBytes, 2) },
  c: { data: generateCompressibleBytes(fileSizeBytes, 3) },
});

/** Returns the statuses of the files of `createThreeFileTree`, or `undefined` for a file that has no entry. */
export const getThreeFileStatuses = (result, prefix = '') =>
  ['a', 'b', 'c'].map((name) => result.getEntry(prefix + name)?.status);
