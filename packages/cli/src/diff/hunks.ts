import type { CodeRow, TextDiff } from '@firmstack/api';
import type { Side } from '@firmstack/model/comparisons';
import { applyStyle, dimText, type Line, type Span } from '../terminal.ts';

type Hunk = TextDiff['hunks'][number];
type HunkLine = Hunk['lines'][number];

/** Converts the rows of a side-by-side diff to the hunks of a unified diff. */
export function toUnifiedHunks(rows: CodeRow[], contextLineCount: number): Hunk[] {
  const hunkRanges: { startIndex: number; endIndex: number }[] = [];
  for (const [index, { change }] of rows.entries()) {
    if (change === 'same') continue;
    const range = { startIndex: Math.max(0, index - contextLineCount), endIndex: index + contextLineCount + 1 };
    const previousRange = hunkRanges.at(-1);
    if (previousRange && range.startIndex <= previousRange.endIndex) previousRange.endIndex = range.endIndex;
    else hunkRanges.push(range);
  }
  return hunkRanges.map(({ startIndex, endIndex }) => {
    const getFirstLineNumber = (side: Side) =>
      (rows.findLast((row, index) => index < startIndex && row[side])?.[side]?.number ?? 0) + 1;
    return {
      from_start: getFirstLineNumber('from'),
      to_start: getFirstLineNumber('to'),
      lines: toUnifiedLines(rows.slice(startIndex, endIndex)),
    };
  });
}

/** Within each run of changed rows, the removed lines precede the added lines. */
function toUnifiedLines(rows: CodeRow[]): HunkLine[] {
  const lines: HunkLine[] = [];
  let addedLines: HunkLine[] = [];
  for (const { change, from, to } of rows) {
    if (change === 'same') {
      lines.push(...addedLines, { change, text: (to ?? from)?.text ?? '' });
      addedLines = [];
      continue;
    }
    if (from) lines.push({ change: 'removed', text: from.text });
    if (to) addedLines.push({ change: 'added', text: to.text });
  }
  return lines.concat(addedLines);
}

export function formatHunks(hunks: Hunk[]): Line[] {
  return hunks.flatMap(({ from_start, to_start, lines }) => [
    applyStyle('cyan', `    @@ -${from_start} +${to_start} @@`),
    ...lines.map((line) => ['    ', formatHunkLine(line), line.unterminated ? dimText('  (no line break)') : '']),
  ]);
}

function formatHunkLine({ change, text }: HunkLine): Span {
  if (change === 'same') return ` ${text}`;
  return change === 'added' ? applyStyle('green', `+${text}`) : applyStyle('red', `-${text}`);
}
