// npm run bench -- matching [PAIR...] [--all] [--errors] [--peer]
// Measures the precision and recall of function matching on stripped Debian programs, against their debug symbols.
// The default is the first three pairs. --errors lists each error, and --peer also scores Ghidra's Version Tracking.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareRecords } from '../../packages/compare/test/records.ts';
import { CACHE_DIR, openAnalysisCache } from './matching/analysis-cache.ts';
import { fetchDebugNames, fetchStrippedFile, PROGRAM_PAIRS } from './matching/pairs.ts';
import { scoreMatches } from './matching/score.ts';
import { runVersionTracking } from './matching/version-tracking.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { all: { type: 'boolean' }, errors: { type: 'boolean' }, peer: { type: 'boolean' } },
});
const allPairNames = Object.keys(PROGRAM_PAIRS);
const pairNames = positionals.length > 0 ? positionals : allPairNames.slice(0, options.all ? undefined : 3);
const unknownName = pairNames.find((name) => !PROGRAM_PAIRS[name]);
if (unknownName) throw new Error(`Unknown pair "${unknownName}". The pairs are ${allPairNames.join(', ')}.`);

await using analysisCache = await openAnalysisCache();
const { toolchain } = analysisCache;

/** Returns the analysis of `program`, with the names from its debug symbols in `namesByAddress`. */
async function loadAnalysis(program) {
  const analysis = await analysisCache.getAnalysis(await fetchStrippedFile(program));
  const namesByOffset = await fetchDebugNames(program);
  // Ghidra's default image base for a position-independent ELF file.
  const imageBase = program.architecture.endsWith('64') ? 0x100000 : 0x10000;
  const namesByAddress = new Map(
    analysis.functions.map(({ address }) => [address, namesByOffset.get(Number.parseInt(address, 16) - imageBase)]),
  );
  return { ...analysis, namesByAddress };
}

function printScore(matcherName, addressPairs, older, newer) {
  const { precision, recall, expectedCount, wrongCount, missedCount, errors } = scoreMatches(
    addressPairs,
    older,
    newer,
  );
  console.log(
    `  ${matcherName.padEnd(17)} precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}  ` +
      `${wrongCount} wrong and ${missedCount} missed of ${expectedCount}`,
  );
  for (const { name, existsInNewer, matchedName } of options.errors ? errors : []) {
    console.log(
      `    ${name}${existsInNewer ? '' : ' (absent from the newer program)'} -> ${matchedName ?? 'unmatched'}`,
    );
  }
}

console.log(`Ghidra ${toolchain.ghidra.version}`);
for (const name of pairNames) {
  const older = await loadAnalysis(PROGRAM_PAIRS[name][0]);
  const newer = await loadAnalysis(PROGRAM_PAIRS[name][1]);
  const functionPairs = await compareRecords(older.functions, newer.functions);
  const pairsByChange = Map.groupBy(functionPairs, ({ change }) => change);
  const changeCounts = [...pairsByChange].map(([change, pairs]) => `${pairs.length} ${change}`);
  const note = older.hash === newer.hash ? ' (both suites currently ship the same file)' : '';
  console.log(`${name}: ${changeCounts.join(', ')}${note}`);
  const addressPairs = functionPairs.flatMap(({ from, to }) => (from && to ? [[from.address, to.address]] : []));
  printScore('Firmstack', addressPairs, older, newer);
  if (!options.peer) continue;
  const resultFile = join(CACHE_DIR, `${older.hash}-${newer.hash}-tracked-${toolchain.ghidra.version}.txt`);
  printScore('Version Tracking', await runVersionTracking(toolchain, older, newer, resultFile), older, newer);
}
