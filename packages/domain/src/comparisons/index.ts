export { compareAnalyses, compareFunctionCode, type NamedPair } from './function-comparison.ts';
export { getFunctionHistory } from './function-history.ts';
export { hasComparedPath } from './path-lookup.ts';
export { startComparisonPlanner } from './planner.ts';
export { isUpgrading, type PairedProgram, type ProgramPair } from './program-pairs.ts';
export { compareReleaseFiles, compareReleasePrograms } from './release-comparison.ts';
export { listFunctionMatches } from './signature-matches.ts';
export { measureSignatureCoverage, requestSignatureSync } from './signatures.ts';
export { diffTextBlobs } from './text-diffs.ts';
