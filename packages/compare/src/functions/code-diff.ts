import type { FunctionRecord } from '@firmstack/model';
import { diffArrays } from 'diff';
import { DIFF_TIMEOUT_MS } from '../files/text-diff.ts';
import { createAddressResolvers } from './address-resolvers.ts';
import { GENERATED_VARIABLE_PATTERN, getLineKey } from './line-keys.ts';
import type { FunctionPair } from './pairs.ts';

interface CodeLine {
  /** The 1-based line number. */
  number: number;
  text: string;
}

/**
 * One row of a side-by-side view. The texts of a `same` row may differ in addresses and variable numbers, and one of
 * them may be absent.
 */
interface CodeRow {
  change: 'same' | 'changed' | 'removed' | 'added';
  from: CodeLine | null;
  to: CodeLine | null;
}

export interface CodeDiff {
  rows: CodeRow[];
  /** True if the diff timed out. The lines are then paired by line number, without alignment. */
  coarse: boolean;
}

type CodeSide = Pick<FunctionRecord, 'name' | 'code' | 'identity'>;

const BLANK_OR_WARNING_LINE_PATTERN = /^\s*(?:\/\* WARNING.*\*\/)?$/;

/**
 * Aligns the C of two functions. `pair` is their result from `compareFunctions`. Without it, calls of different unnamed
 * functions compare as equal.
 */
export function diffCode(
  from: CodeSide | null,
  to: CodeSide | null,
  pair?: Pick<FunctionPair, 'change' | 'counterparts'>,
  { timeoutMs = DIFF_TIMEOUT_MS } = {},
): CodeDiff {
  const [olderLines, newerLines] = [splitCodeLines(from), splitCodeLines(to)];
  const [resolveOlderAddress, resolveNewerAddress] = createAddressResolvers(from, to, pair?.counterparts ?? []);
  const olderKeys = olderLines.map(({ text }) => getLineKey(text, resolveOlderAddress));
  const newerKeys = newerLines.map(({ text }) => getLineKey(text, resolveNewerAddress));
  const edits = diffArrays(olderKeys, newerKeys, { timeout: timeoutMs });
  if (!edits) return { rows: zipLines(olderLines, newerLines, 'changed'), coarse: true };

  const rowGroups: CodeRow[][] = [];
  let [olderIndex, newerIndex, olderHunkStart, newerHunkStart] = [0, 0, 0, 0];
  const flushChangedHunk = () =>
    rowGroups.push(
      zipLines(olderLines.slice(olderHunkStart, olderIndex), newerLines.slice(newerHunkStart, newerIndex), 'changed'),
    );
  for (const { added, removed, count } of edits) {
    if (added) newerIndex += count;
    else if (removed) olderIndex += count;
    else {
      flushChangedHunk();
      rowGroups.push(
        zipLines(
          olderLines.slice(olderIndex, olderIndex + count),
          newerLines.slice(newerIndex, newerIndex + count),
          'same',
        ),
      );
      olderHunkStart = olderIndex += count;
      newerHunkStart = newerIndex += count;
    }
  }
  flushChangedHunk();
  const alignedRows = rowGroups.flat();
  pairBracesByDepth(alignedRows);
  for (const row of alignedRows) {
    // The decompiler can produce different C for equal instructions, and its warnings are not part of the code.
    const isIgnorable =
      from &&
      to &&
      BLANK_OR_WARNING_LINE_PATTERN.test(row.from?.text ?? '') &&
      BLANK_OR_WARNING_LINE_PATTERN.test(row.to?.text ?? '');
    if (isIgnorable || pair?.change === 'unchanged') row.change = 'same';
  }
  if (pair?.change !== 'unchanged' && alignedRows.every(({ change }) => change === 'same'))
    markSwappedVariables(alignedRows);
  return { rows: alignedRows, coarse: false };
}

function splitCodeLines(side: CodeSide | null): CodeLine[] {
  const lines = side?.code ? side.code.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  return lines.map((text, index) => ({ number: index + 1, text }));
}

function zipLines(olderLines: CodeLine[], newerLines: CodeLine[], pairedChange: 'same' | 'changed'): CodeRow[] {
  return Array.from({ length: Math.max(olderLines.length, newerLines.length) }, (_, index) => {
    const [from = null, to = null] = [olderLines[index], newerLines[index]];
    return { change: !from ? 'added' : !to ? 'removed' : pairedChange, from, to };
  });
}

/**
 * Line keys ignore indentation, so the closing brace of an added or removed block can be aligned with the brace that
 * follows it. Moves such a brace to the row with equal indentation.
 */
function pairBracesByDepth(rows: CodeRow[]): void {
  const isBrace = (line: CodeLine | null) => line?.text.trim() === '}';
  for (const [index, row] of rows.entries()) {
    const nextRow = rows[index + 1];
    if (row.change !== 'same' || !isBrace(row.from) || row.from?.text === row.to?.text) continue;
    if (nextRow?.change === 'added' && isBrace(nextRow.to)) [row.from, nextRow.from] = [null, row.from];
    else if (nextRow?.change === 'removed' && isBrace(nextRow.from)) [row.to, nextRow.to] = [null, row.to];
    else continue;
    [row.change, nextRow.change] = [nextRow.change, 'same'];
  }
}

/** Marks the rows whose variables are not renamed consistently, so that `a - b` differs from `b - a`. */
function markSwappedVariables(rows: CodeRow[]): void {
  const [newerByOlderName, olderByNewerName] = [new Map<string, string>(), new Map<string, string>()];
  for (const row of rows) {
    // Skip declarations, which the decompiler sorts by name.
    if (/^\s+(?!return)[\w ]+[ *]+\w+(?: \[\d+\])?;$/.test(row.from?.text ?? '')) continue;
    const newerVariables = row.to?.text.match(GENERATED_VARIABLE_PATTERN) ?? [];
    for (const [index, olderName] of (row.from?.text.match(GENERATED_VARIABLE_PATTERN) ?? []).entries()) {
      const newerName = newerVariables[index] ?? '';
      if (!newerByOlderName.has(olderName) && !olderByNewerName.has(newerName)) {
        newerByOlderName.set(olderName, newerName);
        olderByNewerName.set(newerName, olderName);
      } else if (newerByOlderName.get(olderName) !== newerName) row.change = 'changed';
    }
  }
}
