import { type Database, type PageRequest, readPage, type Tables, toContainsPattern } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { type Selectable, sql } from 'kysely';

export type NamedFunction = Selectable<Tables['named_functions']>;

export interface AnalysisReference {
  id: string;
  program: string;
  inventory_id: number;
}

export const selectNamedAddresses = (program: string | null, pattern: string) => sql`
  select address from function_names where program = ${program} and name ilike ${pattern}
  union select address from inferred_names where program = ${program} and name ilike ${pattern}`;

/** Builds a condition that is true for functions with `searchText` in their address or in any of their names. */
function buildSearchCondition(program: string | null, searchText: string) {
  const pattern = toContainsPattern(searchText);
  return sql<boolean>`(name ilike ${pattern} or address ilike ${pattern}
    or address in (${selectNamedAddresses(program, pattern)}))`;
}

export const selectMatchingAddresses = (inventoryId: number | null, program: string | null, searchText: string) =>
  sql<string>`(select address from functions where inventory_id = ${inventoryId} and ${buildSearchCondition(program, searchText)})`;

/** Returns a page of the analysis's functions in address order, filtered by `page.q` if that is set. */
export async function listNamedFunctions(
  db: Database,
  analysis: AnalysisReference,
  page: PageRequest & { q?: string | undefined },
) {
  const { inventory_id, program } = analysis;
  const functionsQuery = db
    .selectFrom('functions')
    .select(['inventory_id', 'address', 'ordinal'])
    .where('inventory_id', '=', inventory_id)
    .$if(Boolean(page.q), (query) => query.where(buildSearchCondition(program, page.q ?? '')));
  const { items, next } = await readPage(db, functionsQuery, page);
  return { items: (await findNamedFunctions(db, items)).filter((namedFunction) => namedFunction !== null), next };
}

interface FunctionReference {
  inventory_id: number | null;
  address: string | null;
}

/** Returns, for each reference, the function with its displayed name and note, or null if there is no such function. */
export async function findNamedFunctions(
  db: Database,
  references: FunctionReference[],
): Promise<(NamedFunction | null)[]> {
  if (references.length === 0) return [];
  const { rows } = await sql<{ named_function: NamedFunction | null }>`
    select (
      select to_json(named_functions) from named_functions
      where (inventory_id, address) = (requested.inventory_id, requested.address) limit 1
    ) as named_function
    from unnest(${references.map((reference) => reference.inventory_id)}::bigint[], ${references.map((reference) => reference.address)}::text[])
      with ordinality requested (inventory_id, address, position)
    order by position`.execute(db);
  return rows.map(({ named_function }) => named_function);
}

export async function getNamedFunction(db: Database, reference: FunctionReference): Promise<NamedFunction> {
  const [namedFunction] = await findNamedFunctions(db, [reference]);
  if (!namedFunction)
    throw new FirmstackError('not_found', `The analysis of the function at ${reference.address} has been deleted.`);
  return namedFunction;
}
