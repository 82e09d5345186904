import type { SearchHit, searchRoutes } from '@firmstack/api';
import { type SearchResult, searchCatalog } from '@firmstack/domain/search';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';
import { toFunctionSummary } from '../response-mappers/analyses.ts';

function toSearchHit({ kind, line, before, match, after, named, locations }: SearchResult): SearchHit {
  return {
    kind,
    excerpt: { before, match, after },
    line: kind === 'code' ? line : null,
    analysis_id: named?.analysis_id ?? null,
    function: named && toFunctionSummary(named),
    used_by: locations,
  };
}

export function createSearchHandlers({ db }: Gateway): Handlers<typeof searchRoutes> {
  return {
    async search({ kind, ...query }) {
      const { items, next, timedOut, notIndexed } = await searchCatalog(db, { ...query, kinds: kind });
      return { items: items.map(toSearchHit), next, timed_out: timedOut, not_indexed: notIndexed };
    },
  };
}
