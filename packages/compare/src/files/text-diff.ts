import { structuredPatch } from 'diff';

export const DIFF_TIMEOUT_MS = 2000;

interface TextLine {
  change: 'same' | 'removed' | 'added';
  text: string;
  /** Set on a file's last line if no line break ends it. */
  unterminated?: true;
}

/** Line numbers are 1-based. */
interface Hunk {
  fromStart: number;
  toStart: number;
  lines: TextLine[];
}

interface TextDiff {
  hunks: Hunk[];
  /** True if the diff timed out. The only hunk then replaces the whole text, which is correct but not minimal. */
  coarse: boolean;
}

export function diffText(from: string, to: string, { context = 3, timeoutMs = DIFF_TIMEOUT_MS } = {}): TextDiff {
  const patch = structuredPatch('', '', from, to, '', '', { context, timeout: timeoutMs });
  if (!patch) {
    const lines = [...splitLines(from, 'removed'), ...splitLines(to, 'added')];
    return { hunks: [{ fromStart: 1, toStart: 1, lines }], coarse: true };
  }
  const hunks = patch.hunks.map(({ oldStart, newStart, lines }) => ({
    fromStart: oldStart,
    toStart: newStart,
    lines: lines.flatMap((line, index): TextLine[] => {
      if (line.startsWith('\\')) return [];
      const change = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'same';
      return [{ change, text: line.slice(1), ...(lines[index + 1]?.startsWith('\\') && { unterminated: true }) }];
    }),
  }));
  return { hunks, coarse: false };
}

function splitLines(text: string, change: TextLine['change']): TextLine[] {
  return (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) =>
    line.endsWith('\n') ? { change, text: line.slice(0, -1) } : { change, text: line, unterminated: true },
  );
}
