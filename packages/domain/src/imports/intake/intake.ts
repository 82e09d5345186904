import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '@firmstack/config';
import {
  FirmstackError,
  formatSize,
  getErrorMessage,
  type ImportOptions,
  toStorableText,
  type Upload,
} from '@firmstack/model';
import { releaseQueueCapacity, reserveQueueCapacity, type Service, type ServiceRegistration } from '@firmstack/queue';
import { v7 as uuid } from 'uuid';
import { findIdempotentUploads, insertImports, type Submission } from '../submissions.ts';
import { writeSparseFile } from './sparse-writer.ts';
import { getSpoolFileName, type Spool } from './spool.ts';

interface IntakeContext extends Pick<Service, 'config' | 'db' | 'log'> {
  spool: Spool;
  registration: ServiceRegistration;
}

/** Adds one file to a request. It is on disk when this resolves. */
export type AddFile = (name: string, bytes: AsyncIterable<Buffer>) => Promise<void>;

const MAX_NAME_LENGTH = 1024;

export const toStorableName = (name: string) => toStorableText(name.slice(-MAX_NAME_LENGTH));

export function assertUploadSize({ max_upload_bytes: limitBytes }: Config, sizeBytes: number): void {
  if (sizeBytes <= limitBytes) return;
  throw new FirmstackError('too_large', `A file is larger than max_upload_bytes, ${formatSize(limitBytes)}.`);
}

/** Writes the files of a request to the spool and creates their imports, independently of the upload protocol. */
export class Intake {
  readonly #context: IntakeContext;
  /** The requests that this gateway is processing. Spool recovery skips them. */
  readonly activeRequestIds = new Set<string>();
  /** The requests whose queue reservations could not be released, because Postgres was unavailable. */
  readonly unreleasedRequestIds = new Set<string>();

  constructor(context: IntakeContext) {
    this.#context = context;
  }

  /**
   * Accepts all the files that `receiveFiles` adds, or none. Queue capacity is reserved before `receiveFiles` is called,
   * so a full queue rejects the request before any byte is read. When this resolves, the uploads are durable.
   */
  async accept(
    idempotencyKey: string | null,
    receiveFiles: (addFile: AddFile) => Promise<ImportOptions>,
  ): Promise<Upload[]> {
    const { db, spool, registration } = this.#context;
    const requestId = uuid();
    const requestDir = join(registration.dir, requestId);
    const files: Promise<Upload>[] = [];
    this.activeRequestIds.add(requestId);
    try {
      const isRepeatedRequest =
        idempotencyKey !== null &&
        (await findIdempotentUploads(db, idempotencyKey).catch(throwDatabaseUnavailable)) !== undefined;
      if (!isRepeatedRequest) await this.#reserveCapacity(requestId, 0);
      await mkdir(requestDir, { recursive: true, mode: 0o700 });
      const options = await receiveFiles(async (name, bytes) => {
        const reservation =
          isRepeatedRequest || files.length === 0 ? Promise.resolve() : this.#reserveCapacity(requestId, files.length);
        const file = reservation.then(() => this.#writeUpload(requestDir, name, bytes));
        files.push(file);
        await file;
      });
      const submission = { requestId, idempotencyKey, options, uploads: await Promise.all(files) };
      if (files.length === 0) throw new FirmstackError('bad_request', 'The request contains no file.');
      await spool.commitRequest(requestDir, submission);
      return await this.createImports(submission, 'received');
    } catch (error) {
      await Promise.allSettled(files);
      await rm(requestDir, { recursive: true, force: true });
      await this.#releaseCapacity(requestId);
      throw error;
    } finally {
      this.activeRequestIds.delete(requestId);
    }
  }

  /** Reserves queue capacity for one file while `callback` runs. For uploads that span several HTTP requests. */
  async withReservation<T>(requestId: string, callback: () => Promise<T>): Promise<T> {
    this.activeRequestIds.add(requestId);
    try {
      await this.#reserveCapacity(requestId, 0);
      return await callback();
    } finally {
      await this.#releaseCapacity(requestId);
      this.activeRequestIds.delete(requestId);
    }
  }

  /** Inserts the imports of a request that is in the spool. If this fails, spool recovery inserts them later. */
  async createImports(submission: Submission, event: 'received' | 'recovered'): Promise<Upload[]> {
    const { db, log, spool } = this.#context;
    const { uploads, requestId } = submission;
    const acceptedUploads = await insertImports(db, submission).catch(throwDatabaseUnavailable);
    if (uploads.every(({ id }) => acceptedUploads.some((upload) => upload.id === id))) {
      for (const { id, ...file } of uploads) log.info({ import_id: id, ...file }, event);
      return uploads;
    }
    for (const upload of uploads) await spool.discard({ ...upload, request_id: requestId });
    const joinHashes = (files: Upload[]) => files.map(({ blake3 }) => blake3).join();
    if (joinHashes(acceptedUploads) === joinHashes(uploads)) return acceptedUploads;
    throw new FirmstackError(
      'idempotency_key_reused',
      'This Idempotency-Key was used for other files. Send a new one.',
    );
  }

  /** Reserves capacity for one more file of a request that already has `reservedCount` reservations. */
  async #reserveCapacity(requestId: string, reservedCount: number): Promise<void> {
    const { config, db, registration } = this.#context;
    const capacity = config.queue_capacity;
    if (await reserveQueueCapacity(db, requestId, registration.id, capacity).catch(throwDatabaseUnavailable)) return;
    if (reservedCount >= capacity)
      throw new FirmstackError('too_large', `Send at most queue_capacity, ${capacity}, files at once.`);
    throw new FirmstackError('queue_full', `The queue is full: queue_capacity is ${capacity}. Try again soon.`);
  }

  async #releaseCapacity(requestId: string): Promise<void> {
    await releaseQueueCapacity(this.#context.db, requestId).catch(() => this.unreleasedRequestIds.add(requestId));
  }

  async #writeUpload(requestDir: string, name: string, bytes: AsyncIterable<Buffer>): Promise<Upload> {
    const idAndName = { id: uuid(), name: toStorableName(name) };
    const limitedBytes = enforceUploadLimit(this.#context.config, bytes);
    return { ...idAndName, ...(await writeSparseFile(join(requestDir, getSpoolFileName(idAndName)), limitedBytes)) };
  }
}

/** Throws `unavailable` (status 503) for any database error, because the client can safely send the upload again. */
export function throwDatabaseUnavailable(cause: unknown): never {
  const message = `A Postgres query failed (${getErrorMessage(cause)}). Try again soon.`;
  throw new FirmstackError('unavailable', message, { cause });
}

async function* enforceUploadLimit(config: Config, bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let sizeBytes = 0;
  for await (const chunk of bytes) {
    sizeBytes += chunk.length;
    assertUploadSize(config, sizeBytes);
    yield chunk;
  }
}
