import type { Database } from '@firmstack/database';
import { enqueueTasks } from '@firmstack/queue';

/** The fair-scheduling key of all upgrade tasks, so that together they get one release's share of the slots. */
export const UPGRADES_SCHEDULING_KEY = 'upgrades';

/** The columns of an import that determine the fair-scheduling key of its tasks. */
export interface SchedulableImport {
  id: string;
  product: string | null;
  version: string | null;
}

/** Returns the fair-scheduling key: `[product, version]`, or the import id if `product` is null. */
export function getSchedulingKey({ id, product, version }: SchedulableImport): string {
  return product === null ? id : JSON.stringify([product, version]);
}

export function enqueuePreparations(trx: Database, imports: (SchedulableImport & { size: number })[]): Promise<void> {
  return enqueueTasks(
    trx,
    imports.map((row) => ({
      kind: 'preparation',
      lane: 'preparation',
      subject: row.id,
      release: getSchedulingKey(row),
      size_bytes: row.size,
    })),
  );
}
