const PRE_RELEASE_ORDER: Record<string, number> = { dev: 0, snapshot: 0, alpha: 1, beta: 2, pre: 3, preview: 3, rc: 4 };

/** In ascending order: `1.0rc1`, `1.0`, `1.0a`, `1.0.1`. */
const TokenRank = { preRelease: 0, end: 1, word: 2, number: 3 };
type VersionToken = readonly [rank: number, value: bigint | string];
const END_TOKEN: VersionToken = [TokenRank.end, ''];

function tokenizeVersion(version: string): VersionToken[] {
  const text = version
    .trim()
    .toLowerCase()
    .replace(/^(?:version|ver|v)[\s._-]*(?=\d)/, '')
    .replace(/^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?!\d)/, '$1.$2.$3')
    // A letter alone sorts after its release (1.0.2a). Followed by a number, it marks a pre-release (1.0b2).
    .replace(/(?<=\d[._-]?)a(?=\d)/g, 'alpha')
    .replace(/(?<=\d[._-]?)b(?=\d)/g, 'beta')
    .replace(/(?<=\d)(?:\.0+)+(?![.]?\d)/g, '');
  return (text.match(/\d+|\p{L}+|~/gu) ?? []).map((token) => {
    if (/\d/.test(token)) return [TokenRank.number, BigInt(token)];
    if (token === '~') return [TokenRank.preRelease, -1n];
    const preReleaseRank = Object.hasOwn(PRE_RELEASE_ORDER, token) ? PRE_RELEASE_ORDER[token] : undefined;
    return preReleaseRank === undefined ? [TokenRank.word, token] : [TokenRank.preRelease, BigInt(preReleaseRank)];
  });
}

const compareValues = <T>(a: T, b: T) => (a < b ? -1 : a > b ? 1 : 0);

/** Orders versions from old to new. It is a total order: only equal strings give 0. */
export function compareVersions(a: string, b: string): number {
  const [tokensA, tokensB] = [tokenizeVersion(a), tokenizeVersion(b)];
  for (let index = 0; index < Math.max(tokensA.length, tokensB.length); index++) {
    const [tokenA, tokenB] = [tokensA[index] ?? END_TOKEN, tokensB[index] ?? END_TOKEN];
    const order = compareValues(tokenA[0], tokenB[0]) || compareValues(tokenA[1], tokenB[1]);
    if (order !== 0) return order;
  }
  return compareValues(a, b);
}
