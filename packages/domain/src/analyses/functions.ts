import { type Database, type Tables, toAnyOperand, toRecordset } from '@firmstack/database';
import { FirmstackError, type FunctionRecord, MiB, toStorableText } from '@firmstack/model';
import { type Insertable, sql } from 'kysely';
import { indexFunctionsForSearch } from '../search/indexing.ts';

/** A function record with the byte range of its line in the inventory. */
export interface InventoryLine {
  record: FunctionRecord;
  offset: number;
  length: number;
}

type FunctionRow = Omit<Tables['functions'], 'inventory_id'>;

const BATCH_BYTES = 4 * MiB;
const FUNCTION_COLUMNS = `ordinal integer, record_offset bigint, record_length integer, size bigint, named boolean,
  address text, name text, status text, strings text, code text`;

/** Indexes an analysis output in one transaction, unless it is already indexed, and returns the inventory's id. */
export function indexInventory(
  db: Database,
  inventory: Insertable<Tables['inventories']>,
  functions: AsyncIterable<InventoryLine>,
): Promise<number> {
  return db.transaction().execute(async (trx) => {
    const insertedInventory = await trx
      .insertInto('inventories')
      .values(inventory)
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirst();
    if (!insertedInventory) {
      const existingInventoryQuery = trx.selectFrom('inventories').select('id').where('output', '=', inventory.output);
      return (await existingInventoryQuery.executeTakeFirstOrThrow()).id;
    }
    let rowCount = 0;
    for await (const rows of generateBatches(functions)) {
      await sql`insert into functions select ${insertedInventory.id}, * from ${toRecordset(rows, FUNCTION_COLUMNS)}`.execute(
        trx,
      );
      await indexFunctionsForSearch(trx, insertedInventory.id, rows);
      rowCount += rows.length;
    }
    if (rowCount !== inventory.function_count) {
      const message = `The inventory contains ${rowCount} functions, but its receipt declares ${inventory.function_count}.`;
      throw new FirmstackError('inventory_incomplete', message);
    }
    return insertedInventory.id;
  });
}

async function* generateBatches(functions: AsyncIterable<InventoryLine>): AsyncGenerator<FunctionRow[]> {
  let rows: FunctionRow[] = [];
  let ordinal = 0;
  let batchStartOffset = 0;
  for await (const { record, offset, length } of functions) {
    rows.push({
      ordinal: ++ordinal,
      record_offset: offset,
      record_length: length,
      size: record.size,
      named: record.named,
      address: record.address,
      name: toStorableText(record.name),
      status: record.status,
      strings: toStorableText(record.strings.join('\n')),
      code: record.code === null ? null : toStorableText(record.code),
    });
    if (offset + length - batchStartOffset >= BATCH_BYTES) {
      yield rows;
      rows = [];
      batchStartOffset = offset + length;
    }
  }
  if (rows.length > 0) yield rows;
}

export function findFunctions(db: Database, inventoryId: number | null, addresses: string[]) {
  return db
    .selectFrom('functions')
    .select(['address', 'record_offset', 'record_length'])
    .where('inventory_id', '=', inventoryId)
    .where('address', '=', toAnyOperand(addresses))
    .execute();
}
