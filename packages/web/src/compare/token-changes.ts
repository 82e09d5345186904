import { diffArrays } from 'diff';
import type { Token } from '../code/highlight.ts';

const DIFF_TIMEOUT_MS = 30;

/** Matches names that Ghidra generates from an address or a counter, which change whenever code or data moves. */
const GENERATED_NAME_PATTERN = /^((?:FUN|DAT|LAB|PTR|UNK|local|[a-z]+Stack)_)\w+$|^([a-z]+Var)\d+$/;

/**
 * Returns the indexes of the tokens that differ in `from` and in `to`. Differences between generated names are reported
 * only if nothing else differs.
 */
export function findChangedTokens(from: Token[], to: Token[]): [Set<number>, Set<number>] {
  const normalizedDiff = diffTokens(from, to, (text) => text.replace(GENERATED_NAME_PATTERN, '$1$2'));
  return normalizedDiff[0].size + normalizedDiff[1].size > 0 ? normalizedDiff : diffTokens(from, to, (text) => text);
}

function diffTokens(from: Token[], to: Token[], getKey: (text: string) => string): [Set<number>, Set<number>] {
  const toKeys = (tokens: Token[]) => tokens.map(({ text }) => getKey(text));
  const [removedIndexes, addedIndexes] = [new Set<number>(), new Set<number>()];
  let [fromIndex, toIndex] = [0, 0];
  for (const { added, removed, count } of diffArrays(toKeys(from), toKeys(to), { timeout: DIFF_TIMEOUT_MS }) ?? []) {
    for (let offset = 0; offset < count; offset++) {
      if (removed) removedIndexes.add(fromIndex);
      if (added) addedIndexes.add(toIndex);
      if (!added) fromIndex++;
      if (!removed) toIndex++;
    }
  }
  return [removedIndexes, addedIndexes];
}
