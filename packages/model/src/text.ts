/** Control characters, line and paragraph separators, and the bidirectional marks that reorder text. */
const CONTROL_CHARACTER_PATTERN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const toUnicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * Replaces control characters with `\uXXXX`. Unescaped, they can inject terminal sequences or log lines, or make a name
 * that ends in `.exe` display as one that ends in `.txt`.
 */
export function escapeControlCharacters(text: string, { keepTabs = false } = {}): string {
  return text.replace(CONTROL_CHARACTER_PATTERN, (match) =>
    keepTabs && match === '\t' ? match : toUnicodeEscape(match),
  );
}

/** Replaces control characters with `_`, for a name that becomes a file name. */
export const replaceControlCharacters = (name: string) => name.replace(CONTROL_CHARACTER_PATTERN, '_');

/** Replaces NUL and lone surrogates, which Postgres rejects. */
export function toStorableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\u2400');
}
