import type { Database } from '@firmstack/database';
import { getErrorCode } from '@firmstack/model';
import { releaseQueueCapacity } from '@firmstack/queue';
import type { Logger } from '@firmstack/runtime/logger';
import { listUploadStates } from '../submissions.ts';
import type { Intake } from './intake.ts';
import type { Spool } from './spool.ts';

/**
 * Completes the steps that a crash interrupted: creates the imports of spooled uploads that have none, and removes from
 * the spool the uploads of imports that are retained, failed or cancelled.
 */
export async function reconcileSpool(context: {
  db: Database;
  log: Logger;
  spool: Spool;
  intake: Intake;
}): Promise<void> {
  const { db, log, spool, intake } = context;
  for (const requestId of intake.unreleasedRequestIds) {
    await releaseQueueCapacity(db, requestId);
    intake.unreleasedRequestIds.delete(requestId);
  }

  const spooledSubmissions = await Array.fromAsync(spool.listSubmissions());
  const submissions = spooledSubmissions.filter(({ requestId }) => !intake.activeRequestIds.has(requestId));
  if (submissions.length === 0) return;
  const ids = submissions.flatMap(({ uploads }) => uploads.map(({ id }) => id));
  const uploadStates = new Map((await listUploadStates(db, ids)).map((uploadState) => [uploadState.id, uploadState]));

  for (const submission of submissions) {
    const uploads = submission.uploads.map((upload) => ({ ...upload, request_id: submission.requestId }));
    if (uploads.some((upload) => !uploadStates.has(upload.id) && spool.findFile(upload))) {
      await intake.createImports(submission, 'recovered').catch((error) => {
        if (getErrorCode(error) !== 'idempotency_key_reused') throw error;
        log.info({ request_id: submission.requestId }, 'dropped a request that reused an idempotency key');
      });
    }
    for (const upload of uploads) {
      const uploadState = uploadStates.get(upload.id);
      if (uploadState?.retained) await spool.removeRetainedUpload(upload);
      else if (uploadState?.state === 'failed' || uploadState?.state === 'cancelled') await spool.moveToFailed(upload);
    }
  }
}
