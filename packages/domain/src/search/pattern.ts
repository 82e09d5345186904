import { FirmstackError, type SearchMode } from '@firmstack/model';
import { type RawBuilder, sql } from 'kysely';
import { addWordHashes, listTrigramBits } from './indexing.ts';

/** The number of a query's trigrams that are checked against the index. More would exclude almost no further blocks. */
const MAX_TRIGRAMS = 24;

export interface SearchPattern {
  /** A regular expression in Postgres syntax, with embedded options. */
  regex: string;
  buildCondition(column: string): RawBuilder<boolean>;
  /** The word hashes and trigram bits that a block must have in the index to contain a match. */
  wordHashes: number[];
  trigramBits: number[];
}

const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * Translates `\b` (backspace in Postgres) and `\B` to the word boundaries `\y` and `\Y`, and enables newline-sensitive
 * matching for `^`, `$` and `.`.
 */
function toPostgresRegex(expression: string): string {
  const translations: Record<string, string> = { '\\b': '\\y', '\\B': '\\Y' };
  const translated = expression.replace(/\\./gs, (escaped) => translations[escaped] ?? escaped);
  return /^\(\?[a-z]+\)/.test(translated) ? translated.replace('(?', '(?n') : `(?n)${translated}`;
}

export function toSearchPattern(query: string, mode: SearchMode): SearchPattern {
  if (mode !== 'identifier') {
    const regex = mode === 'regex' ? toPostgresRegex(query) : `(?i)${escapeRegex(query)}`;
    const trigramBits = mode === 'regex' ? [] : listTrigramBits(query).slice(0, MAX_TRIGRAMS);
    return {
      regex,
      buildCondition: (column) => sql`${sql.ref(column)} ~ ${regex}`,
      wordHashes: [],
      trigramBits,
    };
  }
  const wordHashes = [...addWordHashes(query, new Set())];
  if (wordHashes.length === 0) {
    throw new FirmstackError(
      'bad_request',
      'q: an identifier must contain a letter, digit or underscore. Use mode=substring.',
    );
  }
  const regex = `${/^\w/.test(query) ? '\\m' : ''}${escapeRegex(query)}${/\w$/.test(query) ? '\\M' : ''}`;
  const buildCondition = (column: string) =>
    sql<boolean>`case when strpos(${sql.ref(column)}, ${query}) > 0 then ${sql.ref(column)} ~ ${regex} else false end`;
  return { regex, buildCondition, wordHashes, trigramBits: [] };
}
