import { getSignature, summarizeFunction } from '@firmstack/compare';
import type { PageRequest } from '@firmstack/database';
import { locateFunction, readFunctionRecord } from '../analyses/function-records.ts';
import { findNamedFunctions } from '../annotations/named-functions.ts';
import type { Stores } from '../context.ts';
import { listProgramLocations } from '../search/scope.ts';
import { measureSignatureCoverage } from './signature-coverage.ts';
import { listSignatureMatches, requestSignatureSync } from './signatures.ts';

/**
 * Returns a page of the functions in other analyses that have the same code, and starts a signature sync if an
 * inventory is not indexed. `isPending` is true while that sync may add matches.
 */
export async function listFunctionMatches(
  { archive, db }: Stores,
  analysisId: string,
  address: string,
  page: PageRequest,
) {
  const locatedFunction = await locateFunction(db, analysisId, address);
  const { exact, distinctive } = getSignature(summarizeFunction(await readFunctionRecord(archive, locatedFunction)));
  if (distinctive) await requestSignatureSync(db, { retry: false });
  // Measured before the matches are read, so that the list is complete if the state is `idle`.
  const coverage = await measureSignatureCoverage(db);
  if (!distinctive) return { items: [], next: null, distinctive, coverage, isPending: false };

  const { items, next } = await listSignatureMatches(db, exact, locatedFunction.inventory_id, page);
  const functions = (await findNamedFunctions(db, items)).filter((named) => named !== null);
  const locations = await listProgramLocations(
    db,
    functions.map(({ analysis_id }) => analysis_id),
  );
  const matches = functions.map((named) => ({ named, locations: locations.get(named.analysis_id) ?? [] }));
  return { items: matches, next, distinctive, coverage, isPending: coverage.state === 'syncing' };
}
