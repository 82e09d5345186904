import type { Import } from '@firmstack/api';
import type { ImportState } from '@firmstack/model/imports';
import { formatSize } from '@firmstack/model/sizes';
import { EXIT_CODES } from './exit-codes.ts';
import {
  applyStyle,
  dimText,
  formatCount,
  formatHeaderRow,
  formatTable,
  type Line,
  printResult,
  printToStderr,
  printWarning,
  type Span,
} from './terminal.ts';

const STATE_COLORS: Partial<Record<ImportState, 'green' | 'red' | 'yellow'>> = {
  completed: 'green',
  failed: 'red',
  cancelled: 'yellow',
};

const formatState = ({ state, label }: Import) => applyStyle(STATE_COLORS[state] ?? 'cyan', label);

const formatRelease = ({ product, version, partial }: Import) =>
  [product, version].filter(Boolean).join('@') + (partial ? ' (partial)' : '');

export function formatImportTable(imports: Import[]): Line[] {
  const rows = imports.map((item) => [
    item.id,
    formatState(item),
    formatSize(item.size),
    formatRelease(item),
    item.name,
  ]);
  return formatTable([formatHeaderRow('ID', 'STATE', 'SIZE', 'RELEASE', 'NAME'), ...rows], {
    rightAlignedColumns: [2],
  });
}

export function formatImportDetails(importRecord: Import): Line[] {
  const { id, name, size, blake3, stages, tree, programs, error, warnings } = importRecord;
  const programCounts = `${programs.found} found, ${programs.selected} selected, ${programs.done} done, ${programs.failed} failed`;
  const fields: [label: string, value: Span][] = [
    ['Name', name],
    ['Id', id],
    ['Release', formatRelease(importRecord)],
    ['State', formatState(importRecord)],
    ['Size', formatSize(size)],
    ['BLAKE3', blake3],
    ['Stages', stages.map((stage) => `${stage.name} ${stage.state}`).join(', ')],
    ['Entries', tree ? `${tree.entries}, of which ${tree.unreadable} could not be read completely` : ''],
    ['Programs', tree ? programCounts : ''],
    ['Error', error?.message ?? ''],
    ...warnings.map(({ path, message }): [string, string] => ['Warning', path ? `${path}: ${message}` : message]),
  ];
  return formatTable(fields.filter(([, value]) => value !== '').map(([label, value]) => [dimText(label), value]));
}

const isCompletedWithGaps = ({ state, tree, programs, warnings }: Import) =>
  state === 'completed' &&
  (Boolean(tree?.unreadable) || programs.failed > 0 || warnings.some(({ code }) => code === 'analyzer_failed'));

/** Sets a non-zero exit code if any import failed, was cancelled or has incomplete results. Ignores active imports. */
export function setExitCodeFromImports(imports: Import[]): void {
  if (imports.some(({ state }) => state === 'failed' || state === 'cancelled')) process.exitCode = EXIT_CODES.failed;
  else if (imports.some(isCompletedWithGaps)) process.exitCode = EXIT_CODES.incomplete;
}

/** Prints `imports` to standard output, and their errors and warning counts to standard error. */
export function reportImports(options: { json?: boolean }, imports: Import[]): void {
  printResult(options, { items: imports }, () => formatImportTable(imports));
  for (const { id, name, state, error, warnings } of imports) {
    if (state === 'failed') {
      printToStderr([applyStyle('red', 'error: '), `${name}: ${error?.message}`]);
    } else if (warnings.length > 0) {
      printWarning(`${name} has ${formatCount(warnings.length, 'warning')}: firmstack status ${id}`);
    }
  }
}
