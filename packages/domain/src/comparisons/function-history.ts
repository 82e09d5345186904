import { compareVersions } from '@firmstack/compare';
import type { Database } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { sql } from 'kysely';
import { locateFunction } from '../analyses/function-records.ts';
import { findNamedFunctions, type NamedFunction } from '../annotations/named-functions.ts';
import { requestCurrentTrees } from '../imports/upgrades.ts';
import { listComposedReleases } from '../releases/composition.ts';
import {
  type Classification,
  type FunctionLocation,
  type HistoryEntry,
  isAbsent,
  traceFunction,
} from './function-tracing.ts';

/** The function in one release, and how it differs from `previous`, the last release before it that has it. */
interface FunctionHistoryStep extends Classification {
  version: string;
  path: string | null;
  analysis_id: string | null;
  function: NamedFunction | null;
  previous: { version: string; analysis_id: string; address: string } | null;
}

type ReleaseLocation = Awaited<ReturnType<typeof listReleasesByAnalysis>>[number];

const PRESENT_CLASSIFICATION: Classification = { change: 'present', confidence: null, detail: null };

/** Traces a function through the releases of its product. `steps` is undefined while a comparison is pending. */
export async function getFunctionHistory(
  db: Database,
  request: { analysisId: string; address: string; product?: string | undefined; retry: boolean },
): Promise<{ product: string | null; steps: FunctionHistoryStep[] | undefined }> {
  const { analysis, address } = await locateFunction(db, request.analysisId, request.address);
  const release = await findOldestRelease(db, request.analysisId, request.product);
  if (!release) return { product: null, steps: [] };
  const entries = await traceHistory(db, { program: analysis.program, analysis, address }, release, request.retry);
  return { product: release.product, steps: entries && (await toHistorySteps(db, entries)) };
}

/** Lists the releases that contain the program of an analysis. */
function listReleasesByAnalysis(db: Database, analysisId: string) {
  return db
    .selectFrom('programs')
    .innerJoin('imports', 'imports.id', 'import_id')
    .select(['product', 'version', 'path'])
    .where(sql<boolean>`product is not null and version is not null
      and programs.blake3 = (select program from analyses where id = ${analysisId})`)
    .$narrowType<{ product: string; version: string }>()
    .execute();
}

/** Returns the oldest release that contains the analyzed program. `product` is required if several products do. */
async function findOldestRelease(
  db: Database,
  analysisId: string,
  product: string | undefined,
): Promise<ReleaseLocation | undefined> {
  const releases = (await listReleasesByAnalysis(db, analysisId)).filter(
    (release) => product === undefined || release.product === product,
  );
  const products = [...new Set(releases.map((release) => release.product))];
  if (products.length > 1) {
    const message = `product: several products contain this program. Choose from ${products.join(', ')}.`;
    throw new FirmstackError('bad_request', message);
  }
  return releases.sort((a, b) => compareVersions(a.version, b.version))[0];
}

/** Traces the function in both directions from `startRelease`. Returns the entries oldest first, or undefined if pending. */
async function traceHistory(db: Database, location: FunctionLocation, startRelease: ReleaseLocation, retry: boolean) {
  const { product, version } = startRelease;
  const releases = await listComposedReleases(db, product);
  const importIds = releases.flatMap(({ imports }) => imports.map(({ id }) => id));
  if (!(await requestCurrentTrees(db, importIds))) return undefined;

  const startIndex = releases.findIndex((release) => release.version === version);
  const [olderReleases, newerReleases] = [releases.slice(0, startIndex + 1).reverse(), releases.slice(startIndex)];
  const traceStart = { version, location, path: null };
  const backwardTrace = await traceFunction(db, olderReleases, traceStart, { targetSide: 'from', retry });
  // Also runs if `backwardTrace` is undefined, so that the comparisons of both directions are queued together.
  const forwardStart = { ...traceStart, path: backwardTrace?.startPath ?? null };
  const forwardTrace = await traceFunction(db, newerReleases, forwardStart, { targetSide: 'to', retry });
  if (!backwardTrace || !forwardTrace) return undefined;

  const startEntry = {
    version,
    location,
    path: forwardTrace.startPath ?? startRelease.path,
    classification: PRESENT_CLASSIFICATION,
  };
  return [...toChronologicalEntries([startEntry, ...backwardTrace.entries]), ...forwardTrace.entries];
}

/**
 * Reverses a backward trace. Such a trace records each classification at the older of the two compared releases, so
 * each is moved to the newer one. The release that precedes the function's addition is omitted.
 */
function toChronologicalEntries(newestFirst: HistoryEntry[]): HistoryEntry[] {
  const reclassified = newestFirst.map((entry, index): HistoryEntry => {
    if (!entry.location) return entry;
    const olderEntries = newestFirst.slice(index + 1);
    const [adjacentEntry] = olderEntries;
    const predecessor =
      adjacentEntry && isAbsent(adjacentEntry) ? adjacentEntry : olderEntries.find(({ location }) => location);
    return { ...entry, classification: predecessor?.classification ?? PRESENT_CLASSIFICATION };
  });
  return reclassified.filter((entry) => !isAbsent(entry)).reverse();
}

async function toHistorySteps(db: Database, entries: HistoryEntry[]): Promise<FunctionHistoryStep[]> {
  const functions = await findNamedFunctions(
    db,
    entries.map(({ location }) => ({
      inventory_id: location?.analysis.inventory_id ?? null,
      address: location?.address ?? null,
    })),
  );
  return entries.map(({ version, path, location, classification }, index) => {
    const predecessor = entries.slice(0, index).findLast((entry) => entry.location);
    const previous = predecessor?.location && {
      version: predecessor.version,
      analysis_id: predecessor.location.analysis.id,
      address: predecessor.location.address,
    };
    return {
      version,
      ...classification,
      path,
      analysis_id: location?.analysis.id ?? null,
      function: functions[index] ?? null,
      previous: previous ?? null,
    };
  });
}
