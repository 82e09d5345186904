import type { Database } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { locateFunction } from '../analyses/function-records.ts';
import { runDerivedRowsTransaction } from '../comparisons/derived-rows.ts';
import type { Stores } from '../context.ts';
import { type NameChange, type NamesRecordWriter, replaceNames } from './name-records.ts';
import { getNamedFunction, type NamedFunction } from './named-functions.ts';
import { lockNames } from './propagation.ts';

const EDITABLE_FIELDS = ['name', 'note'] as const;

/** An undefined field is not part of the edit. Null and the empty string both mean no value. */
type NameFields = Omit<NameChange, 'address'>;

interface NameEdit {
  program: string;
  address: string;
  values: NameFields;
  /** The values that the edit was based on. */
  expected: NameFields;
}

/** Throws `edit_conflict` and saves nothing if an edited field has neither its expected value nor its new one. */
export async function editFunctionName(
  { archive, db }: Stores,
  analysisId: string,
  edit: Omit<NameEdit, 'program'>,
): Promise<NamedFunction> {
  const locatedFunction = await locateFunction(db, analysisId, edit.address);
  const resolvedEdit = { ...edit, program: locatedFunction.analysis.program, address: locatedFunction.address };
  await archive.withImmutableRootWriter('names', (writeRecord) => saveNameEdit(db, resolvedEdit, writeRecord));
  return getNamedFunction(db, locatedFunction);
}

function saveNameEdit(db: Database, edit: NameEdit, writeRecord: NamesRecordWriter): Promise<void> {
  const { program, address, values, expected } = edit;
  // The edit also writes inferred names, which a concurrent deletion of an analysis removes.
  return runDerivedRowsTransaction(db, async (trx) => {
    await lockNames(trx);
    const currentValues = (await trx
      .selectFrom('function_names')
      .select(EDITABLE_FIELDS)
      .where((eb) => eb.and({ program, address }))
      .executeTakeFirst()) ?? { name: null, note: null };
    const differsFromCurrent = (fields: NameFields, field: keyof NameFields) =>
      fields[field] !== undefined && (fields[field] || null) !== currentValues[field];
    const changedFields = EDITABLE_FIELDS.filter((field) => differsFromCurrent(values, field));
    const conflicts = changedFields.filter((field) => differsFromCurrent(expected, field));
    if (conflicts.length > 0) {
      const message = `The ${conflicts.join(' and ')} of the function at ${address} changed after this edit began, so nothing was saved.`;
      throw new FirmstackError('edit_conflict', message);
    }
    if (changedFields.length === 0) return;
    const change = { address, ...Object.fromEntries(changedFields.map((field) => [field, values[field] || null])) };
    await replaceNames(trx, program, [{ ...currentValues, ...change }]);
    await writeRecord(trx, { program, changes: [change] });
  });
}
