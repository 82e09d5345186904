import { parser } from '@lezer/cpp';
import { classHighlighter, highlightCode } from '@lezer/highlight';

export interface Token {
  text: string;
  className: string;
}

const TOKEN_PATTERN = /[\w$]+|\s+|./gsu;

/** Splits `text` into words, whitespace runs and single characters, so that each can be linked or highlighted. */
export const splitIntoTokens = (text: string, className = ''): Token[] =>
  (text.match(TOKEN_PATTERN) ?? []).map((tokenText) => ({ text: tokenText, className }));

/** Returns the syntax-highlighted tokens of each line of `code`. */
export function highlightC(code: string): Token[][] {
  const lines: Token[][] = [[]];
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, className) => lines.at(-1)?.push(...splitIntoTokens(text, className)),
    () => lines.push([]),
  );
  return lines;
}
