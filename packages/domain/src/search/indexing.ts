import { type Transaction, toRecordset } from '@firmstack/database';
import { sql } from 'kysely';

// The index records which blocks of consecutive functions may contain a word or a substring, and a search reads only
// those blocks. Adjacent functions share most of their words, so the index is much smaller than one of single
// functions.

const FUNCTIONS_PER_BLOCK = 32;
const TRIGRAM_HASH_BITS = 14;
const FNV_OFFSET_BASIS = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const WORD_CHARACTER_TABLE = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);

/** Adds to `wordHashes` the FNV-1a hash of each maximal run of ASCII letters, digits and underscores in `text`. */
export function addWordHashes(text: string, wordHashes: Set<number>): Set<number> {
  let [hash, isInWord] = [FNV_OFFSET_BASIS, false];
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    if (code < 128 && WORD_CHARACTER_TABLE[code]) {
      hash = Math.imul(hash ^ code, FNV_PRIME);
      isInWord = true;
    } else if (isInWord) {
      // The hash is truncated to 31 bits, which every build of V8 stores as an unboxed integer.
      wordHashes.add(hash >> 1);
      hash = FNV_OFFSET_BASIS;
      isInWord = false;
    }
  }
  return wordHashes;
}

/** Sets one bit for each case-insensitive ASCII trigram of `text`. Bits are numbered as in Postgres's `get_bit`. */
function addTrigrams(text: string, bitmap: Buffer): Buffer {
  let [trigram, asciiRunLength] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    asciiRunLength = code < 128 ? asciiRunLength + 1 : 0;
    trigram = ((trigram << 7) | ((code | 0x20) & 0x7f)) & 0x1fffff;
    if (asciiRunLength < 3) continue;
    const bit = Math.imul(trigram, 0x9e3779b1) >>> (32 - TRIGRAM_HASH_BITS);
    bitmap[bit >> 3] = (bitmap[bit >> 3] ?? 0) | (1 << (bit & 7));
  }
  return bitmap;
}

const createTrigramBitmap = () => Buffer.alloc(2 ** TRIGRAM_HASH_BITS / 8);

/** Returns the indexes of the bits that are set in the trigram bitmap of every block that contains `text`. */
export function listTrigramBits(text: string): number[] {
  const bytes = [...addTrigrams(text, createTrigramBitmap())];
  return bytes.flatMap((byte, index) =>
    [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => byte & (1 << bit)).map((bit) => index * 8 + bit),
  );
}

interface SearchableFunction {
  ordinal: number;
  name: string;
  strings: string;
  code: string | null;
}

/** Indexes consecutive `functions` of an inventory. Must be called in the transaction that stores them. */
export async function indexFunctionsForSearch(
  trx: Transaction,
  inventoryId: number,
  functions: SearchableFunction[],
): Promise<void> {
  const blocks = [];
  for (let startIndex = 0; startIndex < functions.length; startIndex += FUNCTIONS_PER_BLOCK) {
    const block = functions.slice(startIndex, startIndex + FUNCTIONS_PER_BLOCK);
    const [wordHashes, trigramBitmap] = [new Set<number>(), createTrigramBitmap()];
    for (const text of block.flatMap(({ name, strings, code }) => [name, strings, code ?? ''])) {
      addWordHashes(text, wordHashes);
      addTrigrams(text, trigramBitmap);
    }
    const [first, last] = [block[0]?.ordinal, block.at(-1)?.ordinal];
    blocks.push({ first, last, words: `{${[...wordHashes]}}`, trigrams: `\\x${trigramBitmap.toString('hex')}` });
  }
  await sql`
    with blocks as (select * from ${toRecordset(blocks, 'first integer, last integer, words integer[], trigrams bytea')}),
    inserted_words as (insert into function_words select ${inventoryId}, first, last, words from blocks)
    insert into function_trigrams select ${inventoryId}, first, last, trigrams from blocks`.execute(trx);
}
