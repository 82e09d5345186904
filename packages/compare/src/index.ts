export {
  assembleRelease,
  compareReleases,
  type ReleaseEntry,
  type ReleasePart,
  resolveNewerParts,
} from './files/releases.ts';
export { diffText } from './files/text-diff.ts';
export { type CodeDiff, diffCode } from './functions/code-diff.ts';
export { compareFunctions } from './functions/compare.ts';
export type { FunctionPair } from './functions/pairs.ts';
export { getSignature } from './functions/signature.ts';
export { type FunctionSummary, summarizeFunction } from './functions/summary.ts';
export { type FunctionName, formatNameFile, parseNameFile } from './name-files.ts';
export { compareVersions } from './versions.ts';
