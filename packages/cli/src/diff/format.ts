import { FILE_CHANGES } from '@firmstack/model/comparisons';
import { listFieldChanges, PACKAGING_DESCRIPTION } from '@firmstack/model/entries';
import { formatSize } from '@firmstack/model/sizes';
import { applyStyle, dimText, type Line } from '../terminal.ts';
import {
  type ChangedFile,
  type ChangedFunction,
  type ChangedProgram,
  type Comparison,
  listFailedAnalyzers,
  REPORTED_FUNCTION_CHANGES,
} from './compare.ts';
import { formatHunks, toUnifiedHunks } from './hunks.ts';

const CHANGE_MARKERS = {
  added: applyStyle('green', 'A'),
  removed: applyStyle('red', 'D'),
  modified: applyStyle('yellow', 'M'),
  moved: applyStyle('cyan', 'R'),
  unknown: applyStyle('magenta', '?'),
  unchanged: ' ',
};

const formatPath = (path: string) => path || '(the upload itself)';

/** Returns the non-zero counts in the order of `changes`, such as `2 modified, 10 unchanged`. */
function formatChangeCounts<Change extends string>(counts: Record<Change, number>, changes: readonly Change[]): string {
  const phrases = changes
    .filter((change) => counts[change] > 0)
    .map((change) => `${counts[change].toLocaleString('en')} ${change}`);
  return phrases.join(', ') || 'none';
}

export function formatComparison({ counts, warnings, files, programs }: Comparison, contextLineCount: number): Line[] {
  const pairedPrograms = programs.filter(({ state }) => state !== 'unpaired');
  return [
    applyStyle('bold', `Files: ${formatChangeCounts(counts, [...FILE_CHANGES, 'unchanged'])}`),
    ...warnings.map(({ message }): Line => [CHANGE_MARKERS.unknown, ` ${message}`]),
    ...(files.length === 0 ? ['No differences.'] : files.flatMap(formatFile)),
    ...pairedPrograms.flatMap((program) => ['', ...formatProgram(program, contextLineCount)]),
  ];
}

function formatFile(file: ChangedFile): Line[] {
  const { path, change, from, text } = file;
  const name = change === 'moved' && from ? `${from.path} -> ${path}` : formatPath(path);
  const details = describeDifferences(file).join(', ');
  return [
    [CHANGE_MARKERS[change], ` ${name}`, details && dimText(`  ${details}`)],
    ...formatFieldChanges(file),
    ...formatHunks(text?.hunks ?? []),
  ];
}

function formatFieldChanges({ from, to }: ChangedFile): Line[] {
  if (!from || !to) return [];
  return listFieldChanges(from, to).map((field) => [
    `    ${field.name}: `,
    applyStyle('red', field.from ?? '(none)'),
    ' -> ',
    applyStyle('green', field.to ?? '(none)'),
  ]);
}

function describeDifferences({ differences, from, to, gap }: ChangedFile): string[] {
  if (gap) return [`${formatPath(gap.path)} is ${gap.status} on the ${gap.side === 'from' ? 'old' : 'new'} side`];
  if (!from || !to) return [];
  const [fromSize, toSize] = [formatSize(from.size), formatSize(to.size)];
  const descriptions = {
    type: `${from.type} -> ${to.type}`,
    content: fromSize === toSize ? toSize : `${fromSize} -> ${toSize}`,
    link_target: `link ${from.link_target} -> ${to.link_target}`,
    mode: `mode ${from.mode?.toString(8)} -> ${to.mode?.toString(8)}`,
    owner: `owner ${from.uid}:${from.gid} -> ${to.uid}:${to.gid}`,
    header: 'header',
    xattrs: 'extended attributes',
    packaging: PACKAGING_DESCRIPTION,
  };
  return differences.map((difference) => descriptions[difference]);
}

function formatProgram(program: ChangedProgram, contextLineCount: number): Line[] {
  const { path, functions: counts, changed_functions: changedFunctions } = program;
  const title = `Functions of ${formatPath(path)}`;
  if (!counts) return [applyStyle('bold', title), [CHANGE_MARKERS.unknown, ` ${explainMissingComparison(program)}`]];
  return [
    applyStyle('bold', `${title}: ${formatChangeCounts(counts, [...REPORTED_FUNCTION_CHANGES, 'unchanged'])}`),
    ...listFailedAnalyzers(program).map(
      (name): Line => [CHANGE_MARKERS.unknown, ` Ghidra's analyzer "${name}" crashed, so functions may be missing.`],
    ),
    ...(changedFunctions.length === 0 ? [dimText('  The programs differ only outside their functions.')] : []),
    ...changedFunctions.flatMap((pair) => formatFunction(pair, contextLineCount)),
  ];
}

function explainMissingComparison({ state, from, to, error }: ChangedProgram): string {
  const failedOrCancelledSide = [from, to].find((side) => side?.state === 'failed' || side?.state === 'cancelled');
  if (failedOrCancelledSide) {
    return `The analysis is in state ${failedOrCancelledSide.state}. Run \`firmstack retry ${failedOrCancelledSide.import_id}\`.`;
  }
  if (state === 'failed') return `The comparison failed: ${error?.message}`;
  if (state === 'incompatible') return `The analysis profiles differ, and reanalysis failed: ${error?.message}`;
  if (state === 'pending') return 'The program is still being analyzed.';
  return 'The program is not analyzed. To analyze it, use a token with write access and omit --no-analyze.';
}

function formatFunction(pair: ChangedFunction, contextLineCount: number): Line[] {
  const { from, to, change, confidence, detail, rows } = pair;
  const formatBothSides = (key: 'name' | 'address') =>
    [...new Set([from?.[key], to?.[key]])].filter(Boolean).join(' -> ');
  const confidenceNote = from && to && confidence < 1 && `paired at ${Math.floor(confidence * 100)}%`;
  const isAddressInName = [from, to].every((side) => !side || side.name.endsWith(side.address));
  const notes = [!isAddressInName && formatBothSides('address'), confidenceNote, detail].filter(Boolean).join(', ');
  const hunks = toUnifiedHunks(rows ?? [], contextLineCount);
  const isModifiedWithSameCode = rows && hunks.length === 0 && change === 'modified';
  return [
    [CHANGE_MARKERS[change], ` ${formatBothSides('name')}`, dimText(`  ${notes}`)],
    ...(isModifiedWithSameCode ? [dimText('    The C is identical, but the instructions or their data differ.')] : []),
    ...formatHunks(hunks),
  ];
}
