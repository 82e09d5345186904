import { FirmstackError } from '@firmstack/model';
import type { Service } from '@firmstack/queue';
import { findUpload } from '../submissions.ts';
import { type Intake, throwDatabaseUnavailable, toStorableName } from './intake.ts';
import type { Spool } from './spool.ts';
import type { UnfinishedUpload, UnfinishedUploads } from './unfinished-uploads.ts';

// A resumable upload's id is also the id of its request in the spool, and then of its import.

interface ResumableContext extends Pick<Service, 'config' | 'db'> {
  intake: Intake;
  spool: Spool;
  unfinishedUploads: UnfinishedUploads;
}

export function createResumableUpload(
  { intake, unfinishedUploads }: ResumableContext,
  upload: Omit<UnfinishedUpload, 'offset'>,
): Promise<void> {
  return intake.withReservation(upload.id, () =>
    unfinishedUploads.create({ ...upload, name: toStorableName(upload.name), offset: 0 }),
  );
}

/** A complete upload has an `offset` equal to its `size`, and no `metadata`. */
export async function getResumableUploadStatus({ db, spool, unfinishedUploads }: ResumableContext, id: string) {
  // An upload moves from `unfinishedUploads` to the spool to the database. Reading them in that order finds it even
  // if it moves concurrently.
  const unfinishedUpload = await unfinishedUploads.find(id);
  const completeUpload =
    (await spool.findSubmission(id))?.uploads[0] ?? (await findUpload(db, id).catch(throwDatabaseUnavailable));
  const status = completeUpload ? { size: completeUpload.size, offset: completeUpload.size } : unfinishedUpload;
  if (!status) throw new FirmstackError('not_found', `Upload ${id} does not exist or has expired. Start a new one.`);
  return { size: status.size, offset: status.offset, metadata: unfinishedUpload?.metadata };
}

/**
 * Appends `bytes` at `offset`, which the caller has checked, and returns the new offset. Creates the import once the
 * upload is complete.
 */
export async function appendToResumableUpload(
  { intake, spool, unfinishedUploads }: ResumableContext,
  id: string,
  offset: number,
  bytes: AsyncIterable<Buffer>,
): Promise<number> {
  const upload = await unfinishedUploads.find(id);
  // The upload is already complete, and this request has an empty body.
  if (upload?.offset !== offset) return offset;
  return intake.withReservation(id, async () => {
    const completeUpload = await unfinishedUploads.append(upload, bytes);
    if (!completeUpload) return upload.offset;
    const submission = { requestId: id, idempotencyKey: null, options: upload.options, uploads: [completeUpload] };
    await spool.commitRequest(unfinishedUploads.getDirectory(id), submission);
    await unfinishedUploads.remove(id);
    await intake.createImports(submission, 'received');
    return completeUpload.size;
  });
}
