export { isDatabaseUnavailable } from './availability.ts';
export {
  acquireTransactionLock,
  addToNow,
  now,
  serializeProblem,
  toAnyOperand,
  toContainsPattern,
  toRecordset,
} from './expressions.ts';
export { applyMigrations } from './migrations/index.ts';
export { ChangeListener, type ChangeNotification } from './notifications.ts';
export { mapPage, type PageRequest, readPage, slicePage, toCursorValue, toPage } from './paging.ts';
export { type Database, openDatabase, type Transaction } from './pool.ts';
export { checkDatabase, MIN_POSTGRES_VERSION, prepareDatabase } from './startup.ts';
export type { ComparisonLayer, ComparisonSides, FileChangeRecord, ImportedEntry } from './tables/comparisons.ts';
export type { StoredImportState } from './tables/imports.ts';
export type { Tables } from './tables/index.ts';
export type { Role } from './tables/tasks.ts';
