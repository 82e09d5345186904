import { FILE_COMPARISON_VERSION } from '@firmstack/model';
import { test } from 'vitest';
import { expectGolden } from '../../../test/support/golden.ts';
import { compareReleases } from '../src/index.ts';
import { createSnapshot } from './snapshots.ts';

const createProgram = (content) => ({ content, program: { format: 'elf', architecture: 'arm' } });

const SD_CARD_FILES = {
  '': { content: 'card', format: 'mbr', header: { 'mbr.disk_signature': '0x1' } },
  partition1: { format: 'fat16' },
  'partition1/kernel': 'kernel',
  partition2: { format: 'ext4' },
  'partition2/bin/ping': { ...createProgram('ping'), mode: 0o755, uid: 0 },
  'partition2/bin/sh': { type: 'symlink', linkTarget: 'busybox' },
  'partition2/etc/version': '1',
  'partition2/lib/libz.so.1.2': createProgram('libz 1.2'),
  'partition2/opt/data.zip': { content: 'zip', format: 'zip' },
  'partition2/opt/data.zip/map': 'map',
  'partition2/opt/game': createProgram('game'),
};

/** For each test case, the entries that differ from `SD_CARD_FILES`. Null removes an entry. */
const EDITS_BY_CASE = {
  packaging: { 'partition2/opt/data.zip': { content: 'other zip', format: 'zip' } },
  'free space': {},
  header: { '': { content: 'edited card', format: 'mbr', header: { 'mbr.disk_signature': '0x2' } } },
  metadata: {
    'partition2/bin/ping': { ...createProgram('ping'), mode: 0o4755, uid: 1, xattrs: { 'user.a': 'b' } },
    'partition2/bin/sh': { type: 'symlink', linkTarget: 'bash' },
  },
  programs: {
    'partition2/lib/libz.so.1.2': null,
    'partition2/lib/libz.so.1.3': createProgram('libz 1.3'),
    'partition2/opt/game': createProgram('new game'),
  },
  move: { 'partition2/etc/version': null, 'partition2/version': '1' },
  locked: { partition1: { format: 'luks2', status: 'locked' }, 'partition1/kernel': null },
  unrecognised: { partition1: {}, 'partition1/kernel': null, 'partition1/content': 'unknown' },
};

function createPart(id, files, partial = false) {
  return {
    id,
    partial,
    entries: createSnapshot(Object.fromEntries(Object.entries(files).filter(([, entry]) => entry))),
  };
}

function summarizeComparison(to) {
  const { changes, counts, programs } = compareReleases([createPart('card', SD_CARD_FILES)], to);
  return {
    counts,
    changes: changes.map(({ change, path, differences, gap }) => [change, path, ...differences, gap?.status].join(' ')),
    programs: programs.map(({ change, from, to }) => `${change} ${from?.path} ${to?.path}`),
  };
}

test('file comparisons change only with FILE_COMPARISON_VERSION', () => {
  const editedOutputs = Object.entries(EDITS_BY_CASE).map(([name, edits]) => {
    const files = { ...SD_CARD_FILES, '': { ...SD_CARD_FILES[''], content: 'edited card' }, ...edits };
    return [name, summarizeComparison([createPart(name, files)])];
  });
  const update = { '': { content: 'update', format: 'tar' }, 'rootfs/etc/version': '2', 'rootfs/opt/new': 'new' };
  expectGolden(new URL('files.golden', import.meta.url), FILE_COMPARISON_VERSION, {
    ...Object.fromEntries(editedOutputs),
    update: summarizeComparison([createPart('update', update, true)]),
  });
});
