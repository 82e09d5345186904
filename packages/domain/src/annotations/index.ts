export { editFunctionName } from './editing.ts';
export { exportNameFile, importNameFile } from './name-files.ts';
export { archiveExistingNames } from './name-records.ts';
export { listNamedFunctions, type NamedFunction } from './named-functions.ts';
