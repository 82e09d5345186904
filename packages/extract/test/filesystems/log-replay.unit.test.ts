import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replayDirectoryRecords, replayWrites } from '../../src/formats/shared/log-replay.ts';

test('replayWrites matches the sequential application of the writes and truncations to a buffer', async () => {
  const writeArbitrary = fc.record({
    offset: fc.nat(40),
    length: fc.nat(20),
    newSize: fc.option(fc.nat(60), { nil: undefined }),
  });
  const property = fc.property(fc.array(writeArbitrary), fc.nat(60), (writes, size) => {
    const expected = Buffer.alloc(60);
    for (const [index, { offset, length, newSize }] of writes.entries()) {
      expected.fill(0, newSize ?? 60).fill(index + 1, offset, offset + length);
    }
    const replayed = Buffer.alloc(size);
    const logWrites = writes.map((write, index) => ({ ...write, enqueueData: () => () => index }));
    for (const { offset, length, sourceOffset, loadSource } of replayWrites(logWrites, size)) {
      expect(writes[loadSource()].offset + sourceOffset).toBe(offset);
      replayed.fill(loadSource() + 1, offset, offset + length);
    }
    expect(replayed).toEqual(expected.subarray(0, size));
  });
  await fc.assert(property, { seed: 4 });
});

test('replayDirectoryRecords applies the last record of a name that is relinked or unlinked', () => {
  const [a, b] = [Buffer.from('a'), Buffer.from('b')];
  const records = [
    [a, 2],
    [b, 3],
    [a, 4],
    [b, 0],
  ].map(([name, inode]) => ({ parent: 1, name, inode }));
  expect(replayDirectoryRecords(records)).toEqual(new Map([[1, [[a, 4]]]]));
});
