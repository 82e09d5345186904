import type { CodeRow, TextDiff } from '@firmstack/api';

/**
 * Converts a unified diff hunk to side-by-side rows. Each added line is paired with the first unpaired removed line
 * before it.
 */
export function toDiffRows({ from_start, to_start, lines }: TextDiff['hunks'][number]): CodeRow[] {
  const rows: CodeRow[] = [];
  let [fromLineNumber, toLineNumber, firstUnpairedRowIndex] = [from_start, to_start, 0];
  for (const { change, unterminated, ...line } of lines) {
    const text = unterminated && change !== 'same' ? `${line.text} ⊘ no line break` : line.text;
    const from = change === 'added' ? null : { number: fromLineNumber++, text };
    const to = change === 'removed' ? null : { number: toLineNumber++, text };
    const removedRow = change === 'added' ? rows[firstUnpairedRowIndex] : undefined;
    if (removedRow) rows[firstUnpairedRowIndex] = { change: 'changed', from: removedRow.from, to };
    else rows.push({ change, from, to });
    if (change !== 'removed') firstUnpairedRowIndex = removedRow ? firstUnpairedRowIndex + 1 : rows.length;
  }
  return rows;
}
