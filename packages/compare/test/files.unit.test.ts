import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareFiles } from '../src/files/changes.ts';
import { applyUpdate } from '../src/files/overlay.ts';
import { pairPrograms } from '../src/files/programs.ts';
import { diffText } from '../src/index.ts';
import { createSnapshot } from './snapshots.ts';

const describeChanges = (from, to) =>
  Object.fromEntries(
    compareFiles(from, to).changes.map(({ path, change, differences }) => [path, [change, ...differences].join(' ')]),
  );
const createSymlink = (linkTarget) => ({ type: 'symlink', linkTarget });

describe('compareFiles', () => {
  test('each kind of change is classified', () => {
    const from = {
      same: 's',
      edited: 'a',
      deleted: 'g',
      'a/moved': 'm',
      link: createSymlink('x'),
      retyped: 'k',
      script: { content: 'r', mode: 0o644, uid: 0 },
    };
    const to = {
      same: 's',
      edited: 'b',
      created: 'f',
      'a/b': 'm',
      link: createSymlink('y'),
      retyped: createSymlink('k'),
      script: { content: 'r', mode: 0o755, uid: 1 },
    };
    expect(describeChanges(createSnapshot(from), createSnapshot(to))).toEqual({
      'a/b': 'moved',
      edited: 'modified content',
      created: 'added',
      deleted: 'removed',
      retyped: 'modified type',
      link: 'modified link_target',
      script: 'modified mode owner',
    });
    expect(compareFiles(createSnapshot(from), createSnapshot(to)).counts).toEqual({
      added: 1,
      removed: 1,
      modified: 4,
      moved: 1,
      unknown: 0,
      unchanged: 3,
    });
  });

  test('move detection prefers equal base names and ignores empty files', () => {
    const { changes } = compareFiles(
      createSnapshot({ 'd/a': 'x', 'd/b': 'x', 'd/e': '' }),
      createSnapshot({ 'd/0': 'x', a: 'x', 'd/f': '' }),
    );
    expect(changes.map(({ change, from, to }) => [change, from?.path, to?.path])).toEqual([
      ['moved', 'd/a', 'a'],
      ['moved', 'd/b', 'd/0'],
      ['removed', 'd/e', undefined],
      ['added', undefined, 'd/f'],
    ]);
  });

  test.each(['locked', 'truncated', 'damaged', 'unsupported'])(
    'nothing below a %s volume is added, removed, moved or unchanged',
    (status) => {
      const complete = createSnapshot({ 'p2/etc/a': 'a', 'p2/b': 'b', 'p2/c': 'c', p2x: 'x' });
      const incomplete = createSnapshot({ p2: { status }, 'p2/b': 'b', 'p2/c': 'edited', 'p2/d': 'a', p2x: 'x' });
      const expected = {
        p2: 'unknown',
        'p2/b': 'unknown',
        'p2/c': 'modified content',
        'p2/d': 'unknown',
        'p2/etc': 'unknown',
        'p2/etc/a': 'unknown',
      };
      expect(describeChanges(complete, incomplete)).toEqual(expected);
      expect(describeChanges(incomplete, complete)).toEqual(expected);
      expect(compareFiles(complete, incomplete).changes.at(-1).gap).toEqual({ side: 'to', path: 'p2', status });
    },
  );

  test('all moves of 50,000 equal files are detected', () => {
    const createTree = (dir) =>
      createSnapshot(Object.fromEntries(Array.from({ length: 50_000 }, (_, index) => [`${dir}/${dir}${index}`, 'x'])));
    expect(compareFiles(createTree('a'), createTree('b')).counts).toMatchObject({
      moved: 50_000,
      added: 1,
      removed: 1,
    });
  });
});

describe('applyUpdate', () => {
  const disk = createSnapshot({
    '': { content: 'disk', format: 'mbr' },
    p1: { format: 'fat' },
    'p1/kernel': 'k1',
    'p1/config.txt': 'c1',
    p2: { format: 'ext4' },
    'p2/boot': {},
    'p2/opt': { mode: 0o700 },
    'p2/opt/game': 'g1',
    'p2/opt/data.zip': { content: 'z1', format: 'zip' },
    'p2/opt/data.zip/old': 'o',
    'p2/etc/version': '1',
  });
  const describeUpdateChanges = (files) =>
    describeChanges(disk, applyUpdate(disk, createSnapshot({ '': { content: 'update', format: 'tar' }, ...files })));

  test.each(['', 'p2/', 'rootfs/', 'update-1.1/files/'])(
    'an update below "%s" is mapped to its partition and deletes nothing',
    (prefix) => {
      expect(describeUpdateChanges({ [`${prefix}opt/game`]: 'g2', [`${prefix}opt/new`]: 'n' })).toEqual({
        'p2/opt/game': 'modified content',
        'p2/opt/new': 'added',
      });
    },
  );

  test('an update of new files only is mapped to a partition by its directory names', () => {
    expect(describeUpdateChanges({ 'opt/new': 'n' })).toEqual({ 'p2/opt/new': 'added' });
  });

  test('one update can modify two partitions', () => {
    expect(describeUpdateChanges({ 'boot/kernel': 'k2', 'opt/game': 'g2', 'etc/version': '2' })).toEqual({
      'p1/kernel': 'modified content',
      'p2/etc/version': 'modified content',
      'p2/opt/game': 'modified content',
    });
  });

  test('a new file does not replace a file with the same name in another directory', () => {
    expect(describeUpdateChanges({ 'opt/game': 'g2', 'opt/mod/config.txt': 'c2' })).toEqual({
      'p2/opt/game': 'modified content',
      'p2/opt/mod': 'added',
      'p2/opt/mod/config.txt': 'added',
    });
  });

  test('replacing a container removes its old contents', () => {
    expect(
      describeUpdateChanges({ 'opt/data.zip': { content: 'z2', format: 'zip' }, 'opt/data.zip/new': 'n' }),
    ).toEqual({
      'p2/opt/data.zip': 'modified content',
      'p2/opt/data.zip/new': 'added',
      'p2/opt/data.zip/old': 'removed',
    });
  });

  test('files that a truncated update may have replaced are unknown', () => {
    const changes = describeUpdateChanges({
      '': { content: 'u', format: 'tar', status: 'truncated' },
      'opt/game': 'g2',
    });
    expect(changes).toMatchObject({ 'p2/etc/version': 'unknown', 'p2/opt/game': 'modified content' });
    expect(changes).not.toHaveProperty('p1/kernel');
  });

  test('a single-file update replaces a single-file base', () => {
    expect(applyUpdate(createSnapshot({ '': 'a' }), createSnapshot({ '': 'b' }))).toEqual(createSnapshot({ '': 'b' }));
  });

  test('a single-file update of a disk is added as "(update)"', () => {
    expect(describeUpdateChanges({ '': 'program' })).toEqual({ '(update)': 'added' });
  });

  test('every file of an update is in the result, and every entry has a parent', async () => {
    const pathArbitrary = fc
      .array(fc.constantFrom('a', 'b', 'c'), { maxLength: 3 })
      .chain((dirs) => fc.constantFrom('x', 'y').map((name) => [...dirs, name].join('/')));
    const createTreeArbitrary = (contentPrefix) =>
      fc
        .uniqueArray(pathArbitrary, { minLength: 1 })
        .map((paths) =>
          createSnapshot(Object.fromEntries(paths.map((filePath) => [filePath, contentPrefix + filePath]))),
        );
    const property = fc.property(createTreeArbitrary('old'), createTreeArbitrary('new'), (base, update) => {
      const result = applyUpdate(base, update);
      expect(result.map(({ blake3 }) => blake3)).toEqual(expect.arrayContaining(update.map(({ blake3 }) => blake3)));
      expect(createSnapshot(Object.fromEntries(result.map((entry) => [entry.path, {}])))).toHaveLength(result.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test('changed programs are paired by path, by path without version numbers, or by base name after a move', () => {
  const createProgramSnapshot = (paths, contentPrefix) =>
    createSnapshot(
      Object.fromEntries(
        paths.map((path) => [
          path,
          { content: path === 'same' ? path : contentPrefix + path, program: { format: 'elf', architecture: 'arm' } },
        ]),
      ),
    );
  const from = createProgramSnapshot(
    ['same', 'game', 'lib/libc-2.9.so', 'lib/libz.so.1.2.13', 'lib/liblua5.3.so.0', 'bin/sh', 'sha1sum'],
    'old',
  );
  const to = createProgramSnapshot(
    ['same', 'game', 'lib/libc-2.10.so', 'lib/libz.so.1.3', 'lib/liblua5.4.so.0', 'usr/bin/sh', 'sha256sum'],
    'new',
  );
  expect(
    pairPrograms(compareFiles(from, to).changes).map((pair) => `${pair.from.path} ${pair.to.path} ${pair.reason}`),
  ).toEqual([
    'game game path',
    'lib/libc-2.9.so lib/libc-2.10.so version',
    'lib/liblua5.3.so.0 lib/liblua5.4.so.0 version',
    'lib/libz.so.1.2.13 lib/libz.so.1.3 version',
    'bin/sh usr/bin/sh name',
  ]);
});

describe('diffText', () => {
  test('a hunk reports its line numbers, its context and a missing final line break', () => {
    expect(diffText('a\nb\nc\n', 'a\nb\nc', { context: 1 }).hunks).toEqual([
      {
        fromStart: 2,
        toStart: 2,
        lines: [
          { change: 'same', text: 'b' },
          { change: 'removed', text: 'c' },
          { change: 'added', text: 'c', unterminated: true },
        ],
      },
    ]);
  });

  test('a diff that exceeds timeoutMs is marked coarse and has one hunk that replaces the whole text', () => {
    const { coarse, hunks } = diffText('a\nb\n', 'b\na\n', { timeoutMs: -1 });
    expect(coarse).toBe(true);
    expect(hunks[0].lines.map(({ change, text }) => change + text)).toEqual([
      'removeda',
      'removedb',
      'addedb',
      'addeda',
    ]);
  });
});
