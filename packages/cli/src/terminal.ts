import { styleText } from 'node:util';
import { escapeControlCharacters } from '@firmstack/model/text';
import stringWidth from 'string-width';

// Names, strings and code come from untrusted uploads. Commands print through this module, which escapes all text
// before it adds color, so an upload cannot inject terminal escape sequences or extra output lines.

type Style = Parameters<typeof styleText>[0];
/** A run of unescaped text with at most one style. */
export type Span = string | { text: string; style: Style };
export type Line = Span | Span[];

export const escapeForTerminal = (text: string) => escapeControlCharacters(text, { keepTabs: true });

export const applyStyle = (style: Style, text: string): Span => ({ text, style });
export const dimText = (text: string) => applyStyle('dim', text);

/** Returns `line` as escaped text, with color codes if `stream` supports them. */
export function renderLine(line: Line, stream: NodeJS.WriteStream): string {
  const renderSpan = (span: Span) =>
    typeof span === 'string'
      ? escapeForTerminal(span)
      : styleText(span.style, escapeForTerminal(span.text), { stream });
  return [line].flat().map(renderSpan).join('');
}

function writeLines(stream: NodeJS.WriteStream, lines: Line[]): void {
  stream.write(lines.map((line) => `${renderLine(line, stream)}\n`).join(''));
}

export const printToStdout = (lines: Line[]) => writeLines(process.stdout, lines);

export const printToStderr = (...lines: Line[]) => writeLines(process.stderr, lines);

export const printWarning = (text: string) => printToStderr([applyStyle('yellow', 'warning: '), text]);

/** Prints `value` as JSON. Also escapes C1 controls and bidirectional marks, which `JSON.stringify` leaves as is. */
export function printJson(value: unknown): void {
  const lines = JSON.stringify(value, null, 2).split('\n');
  process.stdout.write(`${lines.map(escapeForTerminal).join('\n')}\n`);
}

/** Prints `result` to standard output, as JSON if `json` is set and through `formatResult` otherwise. */
export function printResult<Result>(
  { json }: { json?: boolean },
  result: Result,
  formatResult: (result: Result) => Line[],
): void {
  if (json) printJson(result);
  else printToStdout(formatResult(result));
}

export const splitLines = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/);

const getDisplayWidth = (span: Span) => stringWidth(escapeForTerminal(typeof span === 'string' ? span : span.text));

/** Pads the cells of `rows` into columns, and omits empty columns. `rightAlignedColumns` is 0-based. */
export function formatTable(rows: Span[][], { rightAlignedColumns = [] as number[] } = {}): Span[][] {
  const columnWidths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      columnWidths[column] = Math.max(columnWidths[column] ?? 0, getDisplayWidth(cell));
    }
  }
  return rows.map((row) => {
    const lastColumn = row.findLastIndex((cell) => getDisplayWidth(cell) > 0);
    return row.slice(0, lastColumn + 1).flatMap((cell, column) => {
      if (!columnWidths[column]) return [];
      const padding = ' '.repeat(columnWidths[column] - getDisplayWidth(cell));
      const separator = column === lastColumn ? '' : '  ';
      return rightAlignedColumns.includes(column)
        ? [padding, cell, separator]
        : [cell, separator && padding + separator];
    });
  });
}

export const formatHeaderRow = (...titles: string[]) => titles.map(dimText);

/** Returns `count` followed by the singular or plural of `noun`, such as `1 entry` or `1,200 entries`. */
export const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : `${noun.replace(/y$/, 'ie')}s`}`;
