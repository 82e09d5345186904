export { Archive, type ArchiveSettings, openArchive } from './archive.ts';
export type { Root, RootRef } from './format/root.ts';
export type { CheckOptions, CheckReport } from './maintenance/check.ts';
export type { CollectionOptions, CollectionReport } from './maintenance/collect.ts';
export type { ByteRange } from './read/blobs.ts';
export type { WriteProgress, WriterOptions } from './write/staging.ts';
export type { ArchiveWriter } from './write/writer.ts';
