import type {
  CodeRow,
  ComparisonWarning,
  FileChange,
  FileCounts,
  FunctionPair,
  ProgramChange,
  TextDiff,
} from '@firmstack/api';
import { normalizeAddress } from '@firmstack/model/addresses';
import { FUNCTION_CHANGES } from '@firmstack/model/comparisons';
import { containsPath } from '@firmstack/model/paths';
import { MiB } from '@firmstack/model/sizes';
import pMap from 'p-map';
import type { Connection } from '../connection.ts';
import { createNotFoundError } from '../errors.ts';
import { isAnalysisPending, pollUntilDone, startAnalyses, toProgressRow } from '../polling.ts';
import { formatCount } from '../terminal.ts';
import type { Sides } from './sides.ts';

interface CompareOptions {
  /** An empty list selects all paths. */
  selectedPaths: string[];
  /** The name or address of the only function to report. */
  functionReference: string | undefined;
  /** Whether to fetch the line diffs of functions and text files. */
  includeLines: boolean;
  contextLineCount: number;
  shouldWaitForAnalyses: boolean;
  /** Whether missing analyses may be started and a failed file comparison retried. */
  canStartTasks: boolean;
}

export type ChangedFile = Omit<FileChange, 'program'> & { text?: TextDiff };
export type ChangedFunction = FunctionPair & { rows?: CodeRow[] };
export type ChangedProgram = ProgramChange & { changed_functions: ChangedFunction[] };

export interface Comparison {
  /** The counts of all files on both sides, regardless of `selectedPaths`. */
  counts: FileCounts;
  warnings: ComparisonWarning[];
  files: ChangedFile[];
  programs: ChangedProgram[];
}

const REQUEST_CONCURRENCY = 4;
const MAX_TEXT_DIFF_BYTES = 16 * MiB;

/** The values of `FUNCTION_CHANGES` that `diff` lists. */
export const REPORTED_FUNCTION_CHANGES = FUNCTION_CHANGES.filter((change) => change !== 'unchanged');

const mapConcurrently = <Item, Result>(items: Item[], mapItem: (item: Item) => Promise<Result>) =>
  pMap(items, mapItem, { concurrency: REQUEST_CONCURRENCY });

/** Returns true if `selectedPaths` is empty or matches the new or the old path of `change`. */
const isSelected = (change: FileChange | ProgramChange, selectedPaths: string[]) =>
  selectedPaths.length === 0 ||
  [change.path, change.from?.path].some(
    (path) => path !== undefined && selectedPaths.some((selectedPath) => containsPath(path, selectedPath)),
  );

const isComparedOrUnpaired = ({ state }: ProgramChange) => state === 'compared' || state === 'unpaired';

/** Returns both sides of `program`, or an empty list if it exists on one side only. */
const listPairedSides = ({ from, to }: ProgramChange) => (from && to ? [from, to] : []);

export const listFailedAnalyzers = (program: ProgramChange) => [
  ...new Set(listPairedSides(program).flatMap((side) => side.failed_analyzers)),
];

export const isComparisonComplete = ({ files, programs, warnings }: Comparison) =>
  warnings.length === 0 &&
  files.every(({ change }) => change !== 'unknown') &&
  programs.every((program) => isComparedOrUnpaired(program) && listFailedAnalyzers(program).length === 0) &&
  programs.every(({ changed_functions }) => changed_functions.every(({ change }) => change !== 'unknown'));

export async function compareSides(connection: Connection, sides: Sides, options: CompareOptions): Promise<Comparison> {
  const { selectedPaths, functionReference } = options;
  await waitForFileComparison(connection, sides, { retry: options.canStartTasks });
  const allChanges = await connection.listItems('compareFiles', sides);
  await assertPathsExist(connection, sides, selectedPaths, allChanges);
  let changes = allChanges.filter((change) => isSelected(change, selectedPaths));
  if (options.canStartTasks) await startSkippedAnalyses(connection, sides, selectedPaths);
  const programChanges = await waitForProgramComparisons(connection, sides, options);
  let programs = await mapConcurrently(programChanges, (program) => addChangedFunctions(connection, program, options));

  if (functionReference !== undefined) {
    programs = programs.filter((program) => program.changed_functions.length > 0 || !isComparedOrUnpaired(program));
    if (programs.length === 0) throw createNotFoundError(`No function "${functionReference}" has changed.`);
    changes = changes.filter(({ program }) => programs.some(({ path }) => path === program?.path));
  }
  const files = await mapConcurrently(changes, (change) => addTextDiff(connection, change, options));
  // The summary is fetched last, because completed analyses change `counts.not_analysed`.
  return { ...(await waitForFileComparison(connection, sides, { retry: false })), files, programs };
}

/** Polls until the file comparison completes. If `retry` is set, the first request restarts a failed comparison. */
function waitForFileComparison(connection: Connection, sides: Sides, { retry }: { retry: boolean }) {
  return pollUntilDone<Pick<Comparison, 'counts' | 'warnings'>>(async () => {
    const { counts, warnings } = await connection.call('compareFiles', { ...sides, limit: 1, retry });
    retry = false;
    return counts ? { result: { counts, warnings } } : { progressRows: [{ name: 'Files', status: 'Comparing' }] };
  });
}

/** Throws if neither side has one of `paths`. Otherwise `--exit-code` would report success for a mistyped path. */
async function assertPathsExist(connection: Connection, sides: Sides, paths: string[], changes: FileChange[]) {
  for (const path of paths) {
    if (changes.some((change) => isSelected(change, [path]))) continue;
    if ((await connection.call('findComparedPath', { ...sides, path })).found) continue;
    const hint = /[*?[{]/.test(path) ? 'Specify a file or directory, not a glob.' : '`firmstack ls` lists the paths.';
    throw createNotFoundError(`Neither side has the path "${path}". ${hint}`);
  }
}

async function listSelectedPrograms(connection: Connection, sides: Sides, selectedPaths: string[]) {
  const programs = await connection.listItems('comparePrograms', sides);
  return programs.filter((program) => isSelected(program, selectedPaths));
}

async function startSkippedAnalyses(connection: Connection, sides: Sides, selectedPaths: string[]): Promise<void> {
  const programs = await listSelectedPrograms(connection, sides, selectedPaths);
  const skippedSides = programs.flatMap(listPairedSides).filter(({ state }) => state === 'skipped');
  for (const [importId, importSides] of Map.groupBy(skippedSides, ({ import_id }) => import_id)) {
    const paths = importSides.map(({ path }) => path);
    await startAnalyses(connection, importId, paths);
  }
}

/** Returns the selected changed programs after their pending function comparisons have finished. */
function waitForProgramComparisons(connection: Connection, sides: Sides, options: CompareOptions) {
  const isBlockedByAnalysis = (program: ProgramChange) =>
    program.upgrading || listPairedSides(program).some(isAnalysisPending);
  return pollUntilDone<ProgramChange[]>(async () => {
    const programs = await listSelectedPrograms(connection, sides, options.selectedPaths);
    const pairedPrograms = programs.filter(({ state }) => state !== 'unpaired');
    const pendingPrograms = pairedPrograms.filter(
      (program) => program.state === 'pending' && (options.shouldWaitForAnalyses || !isBlockedByAnalysis(program)),
    );
    if (pendingPrograms.length === 0) return { result: programs };
    const pendingSides = pendingPrograms.flatMap(listPairedSides).filter(isAnalysisPending);
    const importIds = new Set(pendingSides.map(({ import_id }) => import_id));
    const imports = await Array.fromAsync(importIds, (id) => connection.call('getImport', { id }));
    const doneCount = pairedPrograms.length - pendingPrograms.length;
    const summaryRow = {
      name: formatCount(pairedPrograms.length, 'changed program'),
      status: pendingPrograms.some(({ upgrading }) => upgrading) ? 'Reanalyzing with the current profile' : 'Comparing',
      fraction: doneCount / pairedPrograms.length,
      detail: `${doneCount} done`,
    };
    return { progressRows: [...imports.map(toProgressRow), summaryRow] };
  });
}

async function addChangedFunctions(
  connection: Connection,
  program: ProgramChange,
  { functionReference, includeLines }: CompareOptions,
): Promise<ChangedProgram> {
  const [fromAnalysisId, toAnalysisId] = [program.from?.analysis_id, program.to?.analysis_id];
  if (program.state !== 'compared' || !fromAnalysisId || !toAnalysisId) return { ...program, changed_functions: [] };
  const analysisIds = { from: fromAnalysisId, to: toAnalysisId };
  const query = {
    ...analysisIds,
    change: REPORTED_FUNCTION_CHANGES,
    code: includeLines && functionReference === undefined,
  };
  const pairs = await connection.listItems('compareFunctions', query);
  if (functionReference === undefined) return { ...program, changed_functions: pairs };
  const matchingPairs = pairs.filter((pair) => hasNameOrAddress(pair, functionReference));
  const pairsWithRows = await mapConcurrently(matchingPairs, async (pair) => {
    const addresses = { from_address: pair.from?.address, to_address: pair.to?.address };
    return { ...pair, rows: (await connection.call('compareCode', { ...analysisIds, ...addresses })).rows };
  });
  return { ...program, changed_functions: pairsWithRows };
}

function hasNameOrAddress({ from, to }: FunctionPair, reference: string): boolean {
  const address = normalizeAddress(reference);
  return [from, to].some(
    (side) =>
      side &&
      (side.name === reference || side.original_name === reference || normalizeAddress(side.address) === address),
  );
}

async function addTextDiff(connection: Connection, change: FileChange, options: CompareOptions): Promise<ChangedFile> {
  const { program, ...file } = change;
  const { from, to } = file;
  const mayBeText = [from, to].every((side) => side && !side.format && !side.media && side.size <= MAX_TEXT_DIFF_BYTES);
  if (!options.includeLines || program || !mayBeText) return file;
  if (!from?.blake3 || !to?.blake3 || from.blake3 === to.blake3) return file;
  const query = { from: from.blake3, to: to.blake3, context: options.contextLineCount };
  return { ...file, text: await connection.call('compareText', query) };
}
