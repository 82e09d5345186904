import type { Database } from '@firmstack/database';
import { FirmstackError, type FunctionChange, type Side } from '@firmstack/model';
import { findFunctions } from '../analyses/functions.ts';
import { type ComparedAnalysis, resolveComparableAnalyses } from '../analyses/upgrades.ts';
import { type ReleaseImport, toLayers, type VersionGroup } from '../releases/composition.ts';
import { COMPARISON_PRIORITY, isComputed, requestFileComparison, requestFunctionComparison } from './comparisons.ts';
import { getFunctionPair } from './function-pairs.ts';
import { findPairByPath, findPairByProgram, type ProgramPair } from './program-pairs.ts';
import { getOppositeSide } from './sides.ts';

export interface Classification {
  /** `present` marks the oldest release that has the function. */
  change: FunctionChange | 'present';
  confidence: number | null;
  detail: string | null;
}

export interface FunctionLocation {
  /** The program's hash. */
  program: string;
  analysis: ComparedAnalysis;
  address: string;
}

/** The function in one release, classified against the last traced release in which it was located. */
export interface HistoryEntry {
  version: string;
  /** The program's path in the release. */
  path: string | null;
  /** Null if the function is absent from the release, or if the change is unknown. */
  location: FunctionLocation | null;
  classification: Classification;
}

type Counterpart = Pick<HistoryEntry, 'location' | 'classification'>;

interface TraceOptions {
  /** The side of each comparison that the next release takes: `to` traces to newer releases, and `from` to older. */
  targetSide: Side;
  /** Computes failed comparisons and upgrades again. */
  retry: boolean;
}

interface Trace {
  /** One entry for each traced release after the first. */
  entries: HistoryEntry[];
  /** The program's path in the first release, or null if no comparison has provided it. */
  startPath: string | null;
}

const UNCHANGED_CLASSIFICATION: Classification = { change: 'unchanged', confidence: 1, detail: null };

/** Returns true if the release certainly does not have the function. */
export const isAbsent = ({ location, classification }: HistoryEntry) =>
  !location && classification.change !== 'unknown';

const createUnknownCounterpart = (detail: string): Counterpart => ({
  location: null,
  classification: { change: 'unknown', confidence: null, detail },
});

const assignSides = <T>(source: T, target: T, targetSide: Side): Record<Side, T> =>
  targetSide === 'to' ? { from: source, to: target } : { from: target, to: source };

/**
 * Traces the function at `start.location` from the first of `releases` through the others, up to the first release
 * from which it is absent. Returns undefined while a comparison is pending.
 */
export async function traceFunction(
  db: Database,
  [firstRelease, ...releases]: VersionGroup<ReleaseImport>[],
  start: { version: string; path: string | null; location: FunctionLocation },
  options: TraceOptions,
): Promise<Trace | undefined> {
  const { targetSide, retry } = options;
  const sourceSide = getOppositeSide(targetSide);
  let sourceLayers = firstRelease && toLayers(firstRelease.imports);
  if (!sourceLayers) throw new FirmstackError('not_ready', `Release ${start.version} is not extracted completely.`);
  let { location: lastLocation, path: lastPath } = start;
  const trace: Trace = { entries: [], startPath: start.path };

  for (const { version, imports } of releases) {
    const targetLayers = toLayers(imports);
    if (!targetLayers) {
      trace.entries.push({ version, path: null, ...createUnknownCounterpart('the release is not extracted') });
      continue;
    }
    const sides = assignSides(sourceLayers, targetLayers, targetSide);
    const comparison = await requestFileComparison(db, sides, { priority: COMPARISON_PRIORITY.files, retry });
    if (!isComputed(comparison)) return undefined;
    const pair = await (lastPath === null
      ? findPairByProgram(db, comparison.id, sourceSide, lastLocation.program)
      : findPairByPath(db, comparison.id, sourceSide, lastPath));
    const counterpart = await findCounterpart(db, lastLocation, pair, options);
    if (!counterpart) return undefined;

    const [sourcePath, targetPath] = [pair?.[sourceSide]?.path ?? null, pair?.[targetSide]?.path ?? null];
    const entry = { version, path: targetPath, ...counterpart };
    trace.entries.push(entry);
    trace.startPath ??= sourcePath;
    if (isAbsent(entry)) break;
    sourceLayers = targetLayers;
    lastPath = targetPath ?? sourcePath ?? lastPath;
    lastLocation = entry.location ?? lastLocation;
  }
  return trace;
}

/** Finds the function at `source` in the target program of `pair`. Returns undefined while a comparison is pending. */
async function findCounterpart(
  db: Database,
  source: FunctionLocation,
  pair: ProgramPair | undefined,
  options: TraceOptions,
): Promise<Counterpart | undefined> {
  const program = pair?.[options.targetSide];
  if (!program) {
    if (!pair || pair.change === 'unknown') return createUnknownCounterpart('its program could not be read');
    const change = options.targetSide === 'to' ? 'removed' : 'added';
    return { location: null, classification: { change, confidence: 1, detail: 'with its program' } };
  }
  if (program.blake3 === source.program) return { location: source, classification: UNCHANGED_CLASSIFICATION };
  if (!program.analysis) return createUnknownCounterpart(`its program is not analyzed (${program.state})`);
  return matchFunction(db, source, { program: program.blake3, analysis: program.analysis }, options);
}

/** Looks up the function at `source` in its comparison with `target`. Returns undefined while that is pending. */
async function matchFunction(
  db: Database,
  source: FunctionLocation,
  target: Omit<FunctionLocation, 'address'>,
  { targetSide, retry }: TraceOptions,
): Promise<Counterpart | undefined> {
  // The trace continues past a pending upgrade, so that one request queues the upgrades of all releases.
  const analyses = await resolveComparableAnalyses(db, source.analysis, target.analysis, retry);
  if (analyses.state === 'pending') {
    return createUnknownCounterpart('an analysis with an older profile is being upgraded');
  }
  if (analyses.state === 'failed') {
    return createUnknownCounterpart('an analysis with an older profile could not be upgraded');
  }
  const [sourceAnalysis, targetAnalysis] = analyses.pair;
  const isUpgraded = sourceAnalysis.id !== source.analysis.id;
  if (isUpgraded && (await findFunctions(db, sourceAnalysis.inventory_id, [source.address])).length === 0) {
    return createUnknownCounterpart('the current profile finds no function at its address');
  }

  const { from, to } = assignSides(sourceAnalysis, targetAnalysis, targetSide);
  const comparison = await requestFunctionComparison(db, from, to, { priority: COMPARISON_PRIORITY.functions, retry });
  if (!isComputed(comparison)) return undefined;
  const pair = await getFunctionPair(db, comparison.id, getOppositeSide(targetSide), source.address);
  const address = pair[`${targetSide}_address`];
  return {
    location: address === null ? null : { program: target.program, analysis: targetAnalysis, address },
    classification: { change: pair.change, confidence: pair.confidence, detail: pair.detail },
  };
}
