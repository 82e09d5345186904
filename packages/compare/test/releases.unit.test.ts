import { describe, expect, test } from 'vitest';
import { compareReleases } from '../src/index.ts';
import { createSnapshot } from './snapshots.ts';

const createPart = (files, partial = false) => ({ id: JSON.stringify(files), partial, entries: createSnapshot(files) });

const describeChanges = (from, to) =>
  compareReleases(from, to).changes.map(({ change, path, differences }) => `${change} /${path} ${differences}`.trim());

const describeUploadChanges = (from, to) => describeChanges([createPart(from)], [createPart(to)]);

const createTar = (content, fields = {}) => ({ content, format: 'tar', ...fields });

describe('containers', () => {
  test('equal uploads give no change, and the upload is not counted as a file', () => {
    const part = createPart({ '': createTar('same'), a: 'a' });
    expect(compareReleases([part], [part])).toMatchObject({ changes: [], counts: { unchanged: 1 } });
  });

  test('an upload that differs while its contents are equal is a packaging change', () => {
    expect(describeUploadChanges({ '': createTar('1'), a: 'a' }, { '': createTar('2'), a: 'a' })).toEqual([
      'modified / content,packaging',
    ]);
    expect(describeUploadChanges({ '': createTar('1') }, { '': createTar('2') })).toEqual([
      'modified / content,packaging',
    ]);
  });

  test('an upload is not listed if one of its files changed', () => {
    expect(describeUploadChanges({ '': createTar('1'), a: 'a' }, { '': createTar('2'), a: 'b' })).toEqual([
      'modified /a content',
    ]);
  });

  test('a nested container reports whether only its packaging differs', () => {
    const from = { '': createTar('1'), x: createTar('x1'), 'x/a': 'a', y: createTar('y1'), 'y/a': 'a' };
    const to = { '': createTar('2'), x: createTar('x2'), 'x/a': 'a', y: createTar('y2'), 'y/a': 'b' };
    expect(describeUploadChanges(from, to)).toEqual([
      'modified /x content,packaging',
      'modified /y content',
      'modified /y/a content',
    ]);
  });

  test('a change in one disk of a release does not hide the packaging change of another disk', () => {
    const createRelease = (version) => [
      createPart({ '': createTar(`a${version}`), a: 'a' }),
      createPart({ '': createTar(`b${version}`), b: version }),
    ];
    expect(describeChanges(createRelease('1'), createRelease('2'))).toEqual([
      'modified / content,packaging',
      'modified /(part 2)/b content',
    ]);
  });

  test('two updates with equal files but different upload bytes are a packaging change', () => {
    const base = createPart({ '': createTar('base'), 'etc/a': 'a' });
    const [first, second] = ['1', '2'].map((version) => createPart({ '': createTar(version), 'etc/a': 'b' }, true));
    expect(compareReleases([base, first], [base, second]).changes).toMatchObject([
      { differences: ['content', 'packaging'], from: { origin: { id: first.id } }, to: { origin: { id: second.id } } },
    ]);
  });
});

test('header fields and extended attributes are compared, even if other files changed', () => {
  const createImage = (address, xattrs, text) => ({
    '': { content: address, format: 'uimage', header: { 'uimage.load_address': address } },
    ping: { content: 'ping', xattrs },
    text,
  });
  expect(describeUploadChanges(createImage('0x1', undefined, 'a'), createImage('0x2', { 'user.a': '1' }, 'b'))).toEqual(
    ['modified / header', 'modified /ping xattrs', 'modified /text content'],
  );
});

describe('content that is unrecognized on one side', () => {
  const createDisk = (content, partition) => ({ '': { content, format: 'mbr' }, other: 'o', ...partition });
  const volume = { p1: { format: 'ext4' }, 'p1/config': 'c' };

  test('the files of a partition that became unrecognized are unknown', () => {
    const [from, to] = [createDisk('1', volume), createDisk('2', { 'p1/content': 'unknown bytes' })];
    const expected = ['unknown /p1', 'unknown /p1/config', 'unknown /p1/content'];
    expect(describeUploadChanges(from, to)).toEqual(expected);
    expect(describeUploadChanges(to, from)).toEqual(expected);
    const [{ gap }] = compareReleases([createPart(from)], [createPart(to)]).changes;
    expect(gap).toEqual({ side: 'to', path: 'p1', status: 'unrecognised' });
  });

  test('the files of a partition that became blank are removed, not unknown', () => {
    expect(describeUploadChanges(createDisk('1', volume), createDisk('2', { p1: {} }))).toEqual(['removed /p1/config']);
  });

  test.each([
    ['a nested image', { image: 'unknown bytes' }],
    ["a wrapper's content", { image: { content: 'gz2', format: 'gzip' }, 'image/content': 'unknown bytes' }],
  ])('the files of %s that became unrecognized are unknown', (_name, unrecognizedFiles) => {
    const from = { '': createTar('1'), image: { content: 'gz1', format: 'gzip' }, 'image/config': 'c' };
    expect(describeUploadChanges(from, { '': createTar('2'), ...unrecognizedFiles })).toContain(
      'unknown /image/config',
    );
  });

  test('a volume that a scan no longer finds is unknown if unread bytes could contain it, else removed', () => {
    const from = { '': 'dump1', data1: 'boot', squashfs1: { format: 'squashfs' }, 'squashfs1/config': 'c' };
    expect(describeUploadChanges(from, { '': 'dump2', data1: 'boot and volume' })).toContain(
      'unknown /squashfs1/config',
    );
    const unsupported = { '': 'dump2', data1: 'boot', qcow1: { format: 'qcow', status: 'unsupported' } };
    expect(describeUploadChanges(from, unsupported)).toContain('unknown /squashfs1/config');
    expect(describeUploadChanges(from, { '': 'dump2' })).toContain('unknown /squashfs1/config');
    expect(describeUploadChanges(from, { '': 'dump2', data1: 'boot' })).toContain('removed /squashfs1/config');
  });
});
