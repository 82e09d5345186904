export { importFromUrl } from './download.ts';
export { type AddFile, assertUploadSize, Intake } from './intake.ts';
export {
  appendToResumableUpload,
  createResumableUpload,
  getResumableUploadStatus,
} from './resumable.ts';
export { Spool } from './spool.ts';
export { reconcileSpool } from './spool-recovery.ts';
export { UnfinishedUploads } from './unfinished-uploads.ts';
