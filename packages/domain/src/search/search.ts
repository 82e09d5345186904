import type { Database } from '@firmstack/database';
import { SEARCH_KINDS, type SearchKind } from '@firmstack/model';
import { findNamedFunctions, type NamedFunction } from '../annotations/named-functions.ts';
import { findHits, type SearchRequest } from './hits.ts';
import type { Hit } from './scanners.ts';
import { countNotIndexed, listProgramLocations, listSnapshotImports, type ProgramLocation } from './scope.ts';

const TIME_LIMIT_MS = 5000;

type SearchQuery = Omit<SearchRequest, 'kinds' | 'timeLimitMs'> & { kinds?: SearchKind[] | undefined };

export interface SearchResult extends Hit {
  /** Null for a path. */
  named: NamedFunction | null;
  locations: ProgramLocation[];
}

/** Returns a page of hits with their functions and locations, and counts what the search could not cover. */
export async function searchCatalog(db: Database, query: SearchQuery) {
  const kinds = query.kinds ?? SEARCH_KINDS.filter((kind) => kind !== 'path' || query.mode !== 'identifier');
  const [{ items: hits, next, timedOut }, notIndexed] = await Promise.all([
    findHits(db, { ...query, kinds, timeLimitMs: TIME_LIMIT_MS }),
    countNotIndexed(db, query),
  ]);
  const functions = await findNamedFunctions(
    db,
    hits.map(({ kind, source_id, subject }) => ({
      inventory_id: kind === 'path' ? null : source_id,
      address: subject,
    })),
  );
  const analysisIds = functions.flatMap((named) => named?.analysis_id ?? []);
  const locationsByAnalysis = await listProgramLocations(db, analysisIds, query);
  const snapshotIds = hits.flatMap(({ kind, source_id }) => (kind === 'path' ? source_id : []));
  const snapshotImports = snapshotIds.length > 0 ? await listSnapshotImports(db, snapshotIds, query) : [];

  const items = hits.map((hit, index): SearchResult => {
    const named = functions[index] ?? null;
    const locations = named
      ? (locationsByAnalysis.get(named.analysis_id) ?? [])
      : snapshotImports.flatMap(({ snapshot_id, ...source }) =>
          snapshot_id === hit.source_id ? { ...source, path: hit.subject } : [],
        );
    return { ...hit, named, locations };
  });
  return { items, next, timedOut, notIndexed };
}
