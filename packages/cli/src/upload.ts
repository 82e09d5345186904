import { Readable } from 'node:stream';
import { ApiError, type Import } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { DetailedError, Upload } from 'tus-js-client';
import type { Connection } from './connection.ts';
import { type LocalFile, readUnmodifiedFile } from './local-files.ts';
import { pollUntilDone, RECONNECT_TIMEOUT_MS, RECONNECTING_STATUS } from './polling.ts';
import { ProgressDisplay } from './progress.ts';
import { UploadUrlStore } from './upload-url-store.ts';

interface UploadRequest {
  /** The API's upload options, which are sent as tus metadata. */
  uploadOptions: Record<string, string | boolean | undefined>;
  /** Creates a new upload even if this file was uploaded before. */
  forceNewUpload?: boolean | undefined;
  /** The file's position among the files of the command, such as `2/5`, for the progress display. */
  positionLabel?: string | undefined;
}

const RETRY_INTERVAL_MS = 1000;
/** tus-js-client restarts from the first delay whenever an attempt transfers data. */
const RETRY_DELAYS_MS = [100, ...Array<number>(RECONNECT_TIMEOUT_MS / RETRY_INTERVAL_MS).fill(RETRY_INTERVAL_MS)];
const RETRYABLE_HTTP_STATUSES = [409, 423, 502, 503, 504];

/**
 * Uploads `file` with tus and returns its import. The upload URL is stored before the first byte is sent and is never
 * removed, so repeating the same request resumes an unfinished upload, or returns the import of a finished one.
 */
export async function uploadFile(connection: Connection, file: LocalFile, request: UploadRequest): Promise<Import> {
  const id = await runTusUpload(connection, file, request);
  return pollUntilDone(async () => ({ result: await connection.call('getImport', { id }) }));
}

/** Returns the upload's id, which is also the id of the import. */
async function runTusUpload(connection: Connection, file: LocalFile, request: UploadRequest): Promise<string> {
  const { uploadOptions, forceNewUpload, positionLabel } = request;
  const definedOptions = Object.entries({ filename: file.name, ...uploadOptions }).filter(
    ([, value]) => value !== undefined,
  );
  const metadata = Object.fromEntries(definedOptions.map(([key, value]) => [key, String(value)]));
  const urlStore = new UploadUrlStore([connection.baseUrl, file, metadata]);
  const displayName = positionLabel ? `${file.name} (${positionLabel})` : file.name;
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  using progress = new ProgressDisplay();
  let fileStream: Readable | undefined;
  let statusText = 'Uploading';
  let attemptStart = { offset: 0, timeMs: performance.now() };

  const abortUpload = (error: unknown) => void upload.abort().then(() => reject(error));

  const upload: Upload = new Upload(Buffer.alloc(0), {
    endpoint: `${connection.baseUrl}/api/uploads`,
    uploadUrl: forceNewUpload ? null : urlStore.readUrl(),
    headers: connection.headers,
    metadata,
    retryDelays: RETRY_DELAYS_MS,
    // The default reader of tus-js-client uses small chunks, and hangs if a read fails or the file is truncated.
    fileReader: {
      openFile: async () => ({
        size: file.size,
        close() {},
        async slice(offset: number) {
          attemptStart = { offset, timeMs: performance.now() };
          statusText = offset > 0 ? `Uploading, resumed at ${formatSize(offset)}` : 'Uploading';
          fileStream?.destroy();
          fileStream = Readable.from(readUnmodifiedFile(file, offset), { objectMode: false }).on('error', abortUpload);
          return { value: Object.assign(fileStream, { size: file.size - offset }), done: true };
        },
      }),
    },
    onUploadUrlAvailable: () => urlStore.writeUrl(upload.url ?? ''),
    onAfterResponse(httpRequest, response) {
      if (httpRequest.getMethod() !== 'HEAD') return;
      // Without this error, tus-js-client would treat the upload as deleted and create a new one.
      if (response.getStatus() >= 500) throw new Error(`HEAD returned status ${response.getStatus()}`);
      if (Number(response.getHeader('upload-offset')) === file.size && !fileStream) statusText = 'Already uploaded';
    },
    onProgress(sentBytes) {
      const elapsedMs = Math.max(1, performance.now() - attemptStart.timeMs);
      const bytesPerSecond = ((sentBytes - attemptStart.offset) / elapsedMs) * 1000;
      const detail = `${formatSize(sentBytes)} of ${formatSize(file.size)}, ${formatSize(bytesPerSecond)}/s`;
      progress.showRows([{ name: displayName, status: statusText, fraction: sentBytes / file.size, detail }]);
    },
    onShouldRetry(error) {
      const httpStatus = error.originalResponse?.getStatus();
      progress.showRows([
        { name: displayName, status: httpStatus === 503 ? unwrapTusError(error).message : RECONNECTING_STATUS },
      ]);
      return httpStatus === undefined || RETRYABLE_HTTP_STATUSES.includes(httpStatus);
    },
    onError: (error) => reject(connection.translateError(unwrapTusError(error))),
    onSuccess: () => resolve(upload.url?.split('/').at(-1) ?? ''),
  });
  upload.start();
  return promise.finally(() => fileStream?.destroy());
}

function unwrapTusError(error: Error): Error {
  if (!(error instanceof DetailedError)) return error;
  const response = error.originalResponse;
  return response ? ApiError.fromResponse(response.getStatus(), response.getBody()) : (error.causingError ?? error);
}
