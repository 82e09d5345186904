import { createLogUpdate } from 'log-update';
import { applyStyle, dimText, formatTable, printToStderr, renderLine, type Span } from './terminal.ts';

export interface ProgressRow {
  name: string;
  /** The current activity, such as `Uploading`. Without a terminal, a line is printed each time it changes. */
  status: string;
  /** The completed fraction, from 0 to 1. A row without it has no bar. */
  fraction?: number | undefined;
  detail?: string | undefined;
}

const BAR_WIDTH = 20;
const MAX_ROWS = 10;
const REDRAW_INTERVAL_MS = 80;

/** Progress output on standard error: a terminal gets bars, which disposal erases; other streams get plain lines. */
export class ProgressDisplay implements Disposable {
  readonly #logUpdate =
    process.stderr.isTTY && process.env.TERM !== 'dumb' && createLogUpdate(process.stderr, { showCursor: true });
  #previousStatusLines = new Set<string>();
  #lastRedrawTimeMs = -Infinity;

  /** Replaces the displayed rows. */
  showRows(rows: ProgressRow[]): void {
    const statusLines = rows.map(({ name, status }) => `${name}: ${status}`);
    const changedLines = statusLines.filter((line) => !this.#previousStatusLines.has(line));
    this.#previousStatusLines = new Set(statusLines);
    if (!this.#logUpdate) {
      for (const line of changedLines) printToStderr(line);
    } else if (changedLines.length > 0 || performance.now() - this.#lastRedrawTimeMs >= REDRAW_INTERVAL_MS) {
      this.#lastRedrawTimeMs = performance.now();
      const lines = formatTable(rows.slice(0, MAX_ROWS).map(toCells));
      if (rows.length > MAX_ROWS) lines.push([dimText(`and ${rows.length - MAX_ROWS} more`)]);
      this.#logUpdate(lines.map((line) => renderLine(line, process.stderr)).join('\n'));
    }
  }

  [Symbol.dispose](): void {
    if (this.#logUpdate) this.#logUpdate.clear();
  }
}

/** Returns a counter such as `120/1,500`. */
export const formatCounter = (done: number, total: number) =>
  `${done.toLocaleString('en')}/${total.toLocaleString('en')}`;

function toCells({ name, status, fraction, detail = '' }: ProgressRow): Span[] {
  if (fraction === undefined) return [name, '', '', status, dimText(detail)];
  const clampedFraction = Math.min(1, fraction);
  const bar = '█'.repeat(Math.round(clampedFraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  return [name, applyStyle('cyan', bar), `${Math.floor(clampedFraction * 100)}%`.padStart(4), status, dimText(detail)];
}
