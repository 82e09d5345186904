/** Returns a map from each debug name to the `{ name, address }` entries of the functions that have it. */
function groupByDebugName({ functions, namesByAddress }) {
  const entries = functions.flatMap(({ address }) =>
    (namesByAddress.get(address) ?? []).map((name) => ({ name, address })),
  );
  return Map.groupBy(entries, ({ name }) => name);
}

/**
 * Scores `addressPairs` against the debug names of `older` and `newer`, which are `{ functions, namesByAddress }`. A
 * function of `older` is scored only if it is unnamed in the stripped file and its debug names are unambiguous.
 */
export function scoreMatches(addressPairs, older, newer) {
  const [olderByName, newerByName] = [older, newer].map(groupByDebugName);
  const isAmbiguous = (name) => olderByName.get(name).length > 1 || newerByName.get(name)?.length > 1;
  const matchesByOlderAddress = new Map(addressPairs);
  const errors = [];
  let [expectedCount, correctCount, wrongCount] = [0, 0, 0];
  for (const { address, named } of older.functions) {
    const names = older.namesByAddress.get(address);
    if (named || !names || names.some(isAmbiguous)) continue;
    const expectedAddresses = names.flatMap((name) => newerByName.get(name) ?? []).map((entry) => entry.address);
    const matchedAddress = matchesByOlderAddress.get(address);
    const existsInNewer = expectedAddresses.length > 0;
    if (existsInNewer) expectedCount++;
    if (expectedAddresses.includes(matchedAddress)) {
      correctCount++;
    } else if (existsInNewer || matchedAddress !== undefined) {
      if (matchedAddress !== undefined) wrongCount++;
      const matchedName = matchedAddress && (newer.namesByAddress.get(matchedAddress)?.[0] ?? '?');
      errors.push({ name: names[0], existsInNewer, matchedName });
    }
  }
  return {
    expectedCount,
    wrongCount,
    missedCount: expectedCount - correctCount,
    precision: correctCount / (correctCount + wrongCount),
    recall: correctCount / expectedCount,
    errors,
  };
}
