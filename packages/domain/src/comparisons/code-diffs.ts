import { setImmediate } from 'node:timers/promises';
import type { CodeDiff } from '@firmstack/compare';
import type { Side } from '@firmstack/model';
import { readFunctionRecords } from '../analyses/function-records.ts';
import { findFunctions } from '../analyses/functions.ts';
import type { Stores } from '../context.ts';
import type { Comparison } from './comparisons.ts';
import { computeDiff } from './diff-pool.ts';
import { getInventoryBlob, type StoredPair } from './function-pairs.ts';

/** Returns the side-by-side diff of each pair's C code. The number of queries is independent of the number of pairs. */
export async function diffPairs(
  { archive, db }: Stores,
  comparison: Comparison,
  pairs: StoredPair[],
): Promise<CodeDiff[]> {
  async function readSideRecords(side: Side) {
    const inventoryId = comparison[`${side}_inventory`];
    const addresses = pairs.map((pair) => pair[`${side}_address`]);
    const { blake3 } = await getInventoryBlob(db, inventoryId);
    const rows = await findFunctions(
      db,
      inventoryId,
      addresses.filter((address) => address !== null),
    );
    const records = new Map(
      (await readFunctionRecords(archive, blake3, rows)).map((record) => [record.address, record]),
    );
    return addresses.map((address) => records.get(address ?? ''));
  }

  const [fromRecords, toRecords] = await Promise.all([readSideRecords('from'), readSideRecords('to')]);
  const diffs: CodeDiff[] = [];
  for (const [index, { change, counterparts }] of pairs.entries()) {
    const [from = null, to = null] = [fromRecords[index], toRecords[index]];
    const codeLength = (from?.code?.length ?? 0) + (to?.code?.length ?? 0);
    diffs.push(await computeDiff('code', { from, to, pair: { change, counterparts: counterparts ?? [] } }, codeLength));
    await setImmediate();
  }
  return diffs;
}
