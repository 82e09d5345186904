import { type FunctionName, formatNameFile, parseNameFile } from '@firmstack/compare';
import { type Database, toRecordset } from '@firmstack/database';
import { sql } from 'kysely';
import { getFinishedAnalysis } from '../analyses/analyses.ts';
import { runDerivedRowsTransaction } from '../comparisons/derived-rows.ts';
import type { Stores } from '../context.ts';
import type { NamesRecordWriter } from './name-records.ts';
import { type AnalysisReference, type NamedFunction, selectNamedAddresses } from './named-functions.ts';
import { lockNames, propagateUserNames } from './propagation.ts';

/** Returns a file for Ghidra's ImportSymbolsScript with the user's names, and optionally the inferred ones. */
export async function exportNameFile(db: Database, analysisId: string, includeInferred: boolean): Promise<string> {
  const names = await listRenamedFunctions(db, await getFinishedAnalysis(db, analysisId));
  return formatNameFile(names.filter(({ name_source }) => includeInferred || name_source === 'user'));
}

/** Saves the names in `text`, and returns the count for each outcome. `overwrite` replaces existing user names. */
export async function importNameFile({ archive, db }: Stores, analysisId: string, text: string, overwrite: boolean) {
  const analysis = await getFinishedAnalysis(db, analysisId);
  const names = parseNameFile(text);
  return archive.withImmutableRootWriter('names', (writeRecord) =>
    saveImportedNames(db, analysis, { names, overwrite }, writeRecord),
  );
}

/** Lists the functions that have a user name or an inferred name, in address order. */
async function listRenamedFunctions(db: Database, analysis: AnalysisReference) {
  const { rows } = await sql<Pick<NamedFunction, 'address' | 'name' | 'name_source'>>`
    select displayed.address, name, name_source from (${selectNamedAddresses(analysis.program, '%')}) renamed, lateral (
      select * from named_functions where analysis_id = ${analysis.id} and address = renamed.address limit 1
    ) displayed
    where name_source in ('user', 'inferred') order by ordinal`.execute(db);
  return rows;
}

/**
 * Skips a name that equals the function's displayed or original name, so that inferred names that were exported to
 * Ghidra do not become user names when they are imported again.
 */
function saveImportedNames(
  db: Database,
  analysis: AnalysisReference,
  { names, overwrite }: { names: FunctionName[]; overwrite: boolean },
  writeRecord: NamesRecordWriter,
) {
  return runDerivedRowsTransaction(db, async (trx) => {
    await lockNames(trx);
    const { rows } = await sql<{ outcome: 'imported' | 'unchanged' | 'kept' | 'unmatched' } & FunctionName>`
      with classified as (
        select displayed.address, input.name, case
          when displayed.address is null then 'unmatched'
          when input.name = displayed.name or input.name = original_name then 'unchanged'
          when name_source = 'user' and not ${overwrite} then 'kept'
          else 'imported' end as outcome
        from ${toRecordset(names, 'address text, name text')}
        left join (
          select ltrim(address, '0') as digits, address as padded_address from functions where inventory_id = ${analysis.inventory_id}
        ) addresses on digits = ltrim(input.address, '0')
        left join lateral (
          select * from named_functions where analysis_id = ${analysis.id} and address = padded_address limit 1
        ) displayed on true
      ),
      saved as (
        insert into function_names select ${analysis.program}, address, name from classified where outcome = 'imported'
        on conflict (program, address) do update set name = excluded.name
      )
      select outcome, address, name from classified`.execute(trx);
    const counts = { imported: 0, unchanged: 0, kept: 0, unmatched: 0 };
    for (const { outcome } of rows) counts[outcome]++;
    const changes = rows.flatMap(({ outcome, ...change }) => (outcome === 'imported' ? change : []));
    if (changes.length === 0) return counts;
    await propagateUserNames(
      trx,
      analysis.program,
      changes.map(({ address }) => address),
    );
    await writeRecord(trx, { program: analysis.program, changes });
    return counts;
  });
}
