export { updateBackup } from './directory/update.ts';
export { exportBackup } from './export.ts';
export { restoreBackup } from './restore/copy.ts';
export { loadPendingRestore } from './restore/load.ts';
