import { chmodSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeName, hashBlake3, joinPath, KiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { extractInput } from './extraction.ts';
import { generateRandomBytes } from './sample-bytes.ts';

/** Generates sizes around the limits of inline data, a sector, a block and the direct blocks of an inode. */
const segmentSizeArbitrary = fc.oneof(
  fc.nat(200),
  fc.constantFrom(59, 60, 61, 511, 512, 4096, 4097, 12 * KiB),
  fc.nat(300 * KiB),
);
const segmentArbitrary = fc.tuple(fc.constantFrom('random', 'zeros', 'text'), segmentSizeArbitrary, fc.nat());
const generateSegmentBytes = ([kind, size, seed]) =>
  kind === 'random' ? generateRandomBytes(size, seed) : Buffer.alloc(size, kind === 'text' ? `line ${seed}\n` : 0);

/** A list of segments for `generateContent`. Unlike the bytes, it is short enough to print when a test fails. */
export const contentSpecArbitrary = fc.array(segmentArbitrary, { maxLength: 6 });
export const generateContent = (contentSpec) => Buffer.concat(contentSpec.map(generateSegmentBytes));

const createNameArbitrary = (...units) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 60, size: 'max' });
export const portableNameArbitrary = createNameArbitrary(...'abcXYZ019_漢');
const unixNameArbitrary = createNameArbitrary(...'abAB01 _-%"*é漢');

function createTreeArbitrary({ hasUnixFeatures }) {
  const nameArbitrary = hasUnixFeatures ? unixNameArbitrary : portableNameArbitrary;
  const fileArbitrary = fc.record({
    name: nameArbitrary,
    contentSpec: contentSpecArbitrary,
    mode: fc.constantFrom(0o644, 0o755, 0o600, 0o4755),
    hasHardLink: fc.boolean(),
  });
  const symlinkArbitrary = fc.record({
    name: nameArbitrary,
    target: fc.constantFrom('a', '/etc/passwd', '../..', 'x'.repeat(59), 'y'.repeat(60), 'z/'.repeat(90)),
  });
  const createMemberListArbitrary = (memberArbitrary) =>
    fc.uniqueArray(memberArbitrary, { maxLength: 7, selector: ({ name }) => name.toLowerCase() });
  const createDirectoryArbitrary = (depth) =>
    createMemberListArbitrary(
      fc.oneof(
        fileArbitrary,
        ...(hasUnixFeatures ? [symlinkArbitrary] : []),
        ...(depth > 0 ? [fc.record({ name: nameArbitrary, members: createDirectoryArbitrary(depth - 1) })] : []),
      ),
    );
  return createDirectoryArbitrary(2).filter((members) => members.length > 0);
}

/** Writes `members` to `dir`, and returns the expected entries. */
function writeMembers(dir, members, { hasUnixFeatures }, parent = '') {
  mkdirSync(dir);
  return members.flatMap(({ name, members, target, contentSpec, mode, hasHardLink }) => {
    const [file, path] = [join(dir, name), joinPath(parent, encodeName(Buffer.from(name)))];
    if (members) return [{ path, type: 'directory' }, ...writeMembers(file, members, { hasUnixFeatures }, path)];
    if (target) {
      symlinkSync(target, file);
      return { path, type: 'symlink', linkTarget: target };
    }
    const bytes = generateContent(contentSpec);
    writeFileSync(file, bytes);
    const entry = {
      path,
      type: 'file',
      size: bytes.length,
      blake3: hashBlake3(bytes),
      ...(hasUnixFeatures && { mode }),
    };
    if (!hasUnixFeatures) return entry;
    chmodSync(file, mode);
    if (hasHardLink) linkSync(file, `${file}.link`);
    return hasHardLink ? [entry, { ...entry, path: `${path}.link` }] : entry;
  });
}

/**
 * Asserts that random trees are extracted unchanged from the images that `packTree` builds with each of `variants`.
 * With `hasUnixFeatures`, the trees also have modes, links and names that FAT and NTFS do not allow.
 */
export async function assertRoundTrips({ hasUnixFeatures, variants, packTree, runsPerVariant = 2 }) {
  const samples = await fc.sample(createTreeArbitrary({ hasUnixFeatures }), {
    seed: 1,
    numRuns: runsPerVariant * variants.length,
  });
  for (const [index, members] of samples.entries()) {
    const variant = variants[index % variants.length];
    const tree = join(await createScratchDir(), 'tree');
    const expected = writeMembers(tree, members, { hasUnixFeatures }).sort((a, b) => (a.path < b.path ? -1 : 1));
    const { entries, warnings } = await extractInput(packTree(tree, variant));
    const label = `sample ${index}, ${JSON.stringify(variant)}`;
    expect(warnings, label).toEqual([]);
    expect(
      entries.filter(({ path }) => path !== '' && path !== 'lost+found'),
      label,
    ).toMatchObject(expected);
  }
}
