import type { Database } from '@firmstack/database';
import { FirmstackError, getErrorCode, getErrorMessage, type SearchMode } from '@firmstack/model';
import { sql } from 'kysely';
import { toSearchPattern } from './pattern.ts';
import {
  createScanners,
  type Hit,
  type ScanFilter,
  type Scanner,
  type ScanPosition,
  type ScanResult,
} from './scanners.ts';

export interface SearchRequest extends ScanFilter {
  q: string;
  mode: SearchMode;
  /** `<scanner index>.<source_id>.<ordinal>` of the last row that was scanned. */
  cursor?: string | undefined;
  limit: number;
  /** The time after which a partial page is returned, and also the timeout of each SQL statement. */
  timeLimitMs: number;
}

const START_POSITION: ScanPosition = { source_id: 0, ordinal: 0 };
const SQLSTATE_QUERY_CANCELED = '57014';
const SQLSTATE_INVALID_REGULAR_EXPRESSION = '2201B';

/** Returns a page of hits: user names and inferred names first, then paths, then functions. */
export async function findHits(db: Database, request: SearchRequest) {
  const pattern = toSearchPattern(request.q, request.mode);
  try {
    return await db.transaction().execute(async (trx) => {
      // Starting parallel workers takes longer than most searches. The match against '' validates the expression.
      await sql`select set_config('statement_timeout', ${request.timeLimitMs}, true),
        set_config('max_parallel_workers_per_gather', '0', true), '' ~ ${pattern.regex}`.execute(trx);
      return fillPage(createScanners(trx, request, pattern), request);
    });
  } catch (cause) {
    if (getErrorCode(cause) === SQLSTATE_INVALID_REGULAR_EXPRESSION) {
      throw new FirmstackError('bad_request', `q: ${getErrorMessage(cause)}.`, { cause });
    }
    if (getErrorCode(cause) !== SQLSTATE_QUERY_CANCELED) throw cause;
    const message = `The search made no progress in ${request.timeLimitMs / 1000} s. Simplify it, or choose a release.`;
    throw new FirmstackError('search_timed_out', message, { cause });
  }
}

async function fillPage(scanners: Scanner[], { cursor = '0.0.0', limit, timeLimitMs }: SearchRequest) {
  const deadline = performance.now() + timeLimitMs;
  const [firstScannerIndex = 0, source_id = 0, ordinal = 0] = cursor.split('.').map(Number);
  const items: Hit[] = [];
  for (const [scannerIndex, scan] of [...scanners.entries()].slice(firstScannerIndex)) {
    const finishPage = (lastPosition: ScanPosition, timedOut: boolean) => ({
      items,
      next: `${scannerIndex}.${lastPosition.source_id}.${lastPosition.ordinal}`,
      timedOut,
    });
    let position: ScanPosition | undefined =
      scannerIndex === firstScannerIndex ? { source_id, ordinal } : START_POSITION;
    while (position) {
      const remainingCount = limit - items.length;
      const { hits, endPosition }: ScanResult = await scan(position, remainingCount + 1);
      items.push(...hits.slice(0, remainingCount));
      if (hits.length > remainingCount) return finishPage(hits[remainingCount - 1] ?? position, false);
      if (endPosition && performance.now() > deadline) return finishPage(endPosition, true);
      position = endPosition;
    }
  }
  return { items, next: null, timedOut: false };
}
