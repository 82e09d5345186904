export { deleteImport } from './deletion.ts';
export { getImportFile, listImportFiles } from './files.ts';
export { cancelImport, restartImport } from './lifecycle.ts';
export { getMediaInfo, getRendition } from './media-outputs.ts';
export { openImportOriginal } from './original.ts';
export { getImportOverview, type ImportOverview, listImports } from './overview.ts';
export { choosePrograms } from './program-choice.ts';
export { getImport } from './records.ts';
export {
  getImportError,
  getImportProgress,
  listImportWarnings,
  listStageStatuses,
  type TimedProgress,
} from './status.ts';
export { requestExtractionUpgrades } from './upgrades.ts';
