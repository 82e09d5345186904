export { checkArchive } from './check.ts';
export { collectGarbage } from './garbage-collection.ts';
