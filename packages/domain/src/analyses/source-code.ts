import type { Database } from '@firmstack/database';

const FUNCTIONS_PER_BATCH = 500;

/** Yields the decompiled C code of all functions in address order, each preceded by a comment with its address. */
export async function* generateSourceCode(db: Database, inventoryId: number): AsyncGenerator<string> {
  for (let lastOrdinal = 0; ; lastOrdinal += FUNCTIONS_PER_BATCH) {
    const rows = await db
      .selectFrom('functions')
      .select(['address', 'status', 'code'])
      .where('inventory_id', '=', inventoryId)
      .where((eb) => eb.between('ordinal', lastOrdinal + 1, lastOrdinal + FUNCTIONS_PER_BATCH))
      .orderBy('ordinal')
      .execute();
    if (rows.length === 0) return;
    const texts = rows.map(
      ({ address, status, code }) => `/* ${address}${code ? '' : `: no code (${status})`} */${code ?? '\n'}\n`,
    );
    yield texts.join('');
  }
}
