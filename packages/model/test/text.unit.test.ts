import { expect, test } from 'vitest';
import { escapeControlCharacters, replaceControlCharacters, toStorableText } from '../src/text.ts';

test.each([
  ['NUL', '\0', '\\u0000'],
  ['a line feed', '\n', '\\u000a'],
  ['a tab', '\t', '\\u0009'],
  ['ESC', '\x1b', '\\u001b'],
  ['DEL', '\x7f', '\\u007f'],
  ['a C1 control', '\x9b', '\\u009b'],
  ['a line separator', '\u2028', '\\u2028'],
  ['a paragraph separator', '\u2029', '\\u2029'],
  ['a right-to-left override', '\u202e', '\\u202e'],
])('%s is escaped for display and replaced in a file name', (_name, character, escaped) => {
  const text = `a${character}b${character}`;
  expect(escapeControlCharacters(text)).toBe(`a${escaped}b${escaped}`);
  expect(replaceControlCharacters(text)).toBe('a_b_');
});

test('keepTabs preserves tabs and no other control character', () => {
  expect(escapeControlCharacters('a\tb\n', { keepTabs: true })).toBe('a\tb\\u000a');
});

test('printable text is unchanged', () => {
  const text = 'résumé 日本語 שלום 👩‍💻 C:\\dir';
  expect([escapeControlCharacters(text), replaceControlCharacters(text), toStorableText(text)]).toEqual([
    text,
    text,
    text,
  ]);
});

test('toStorableText replaces only NUL and lone surrogates', () => {
  expect(toStorableText('a\0b\ud800c\n')).toBe('a\u2400b\ufffdc\n');
});
