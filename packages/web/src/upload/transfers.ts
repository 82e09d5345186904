import { useSyncExternalStore } from 'react';
import { DetailedError, Upload } from 'tus-js-client';
import { invalidateLiveRoutes } from '../api/live-updates.ts';
import { guessRelease } from './guess-release.ts';

// The transfer store is module state, not component state, so that uploads continue when the user changes views.

/** A file on the Upload page, from its selection until the user discards or hides its row. */
export interface Transfer {
  key: number;
  file: File;
  product: string;
  version: string;
  partial: boolean;
  /** `draft`: not submitted yet. `waiting`: submitted, but queued because of `MAX_CONCURRENT_UPLOADS`. */
  state: 'draft' | 'waiting' | 'sending' | 'paused' | 'failed' | 'sent';
  sentBytes: number;
  /** The message of the error that caused the failure or the current retry. */
  errorMessage?: string | undefined;
  importId?: string | undefined;
  /** The tus upload, which `startTransfer` creates. */
  upload?: Upload;
}

export interface UploadOptions {
  analyze: 'all' | 'none';
  media: boolean;
}

/** Retries for about ten minutes in total. tus restarts the sequence whenever the upload makes progress. */
const RETRY_DELAYS_MS = [0, 1000, 3000, ...Array<number>(60).fill(10_000)];

/** Browsers allow six connections per host, and API requests need some of them. */
const MAX_CONCURRENT_UPLOADS = 2;

/** HTTP statuses that are retried. 0 means that there was no response. */
const RETRYABLE_STATUSES = [0, 409, 423, 502, 503, 504];

let transfers: Transfer[] = [];
let lastTransferKey = 0;
const listeners = new Set<() => void>();

/**
 * Replaces the store's state, notifies subscribers and starts the next waiting transfer if fewer than
 * `MAX_CONCURRENT_UPLOADS` are sending.
 */
function setTransfers(newTransfers: Transfer[]): void {
  transfers = newTransfers;
  for (const listener of listeners) listener();
  const nextTransfer = transfers.find(({ state }) => state === 'waiting');
  if (nextTransfer && transfers.filter(({ state }) => state === 'sending').length < MAX_CONCURRENT_UPLOADS) {
    updateTransfer(nextTransfer.key, { state: 'sending' });
    nextTransfer.upload?.start();
  }
}

function subscribeToTransfers(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useTransfers = () => useSyncExternalStore(subscribeToTransfers, () => transfers);

export const isTransferActive = ({ state }: Transfer) => state === 'waiting' || state === 'sending';

addEventListener('beforeunload', (event) => transfers.some(isTransferActive) && event.preventDefault());

export function addDraftTransfers(files: File[]): void {
  const drafts = files
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map(
      (file): Transfer => ({
        key: ++lastTransferKey,
        file,
        ...guessRelease(file.name),
        partial: false,
        state: 'draft',
        sentBytes: 0,
      }),
    );
  setTransfers([...transfers, ...drafts]);
}

export function updateTransfer(key: number, changes: Partial<Transfer>): void {
  setTransfers(transfers.map((transfer) => (transfer.key === key ? { ...transfer, ...changes } : transfer)));
}

export async function startTransfer(
  { key, file, product, version, partial }: Transfer,
  { analyze, media }: UploadOptions,
) {
  const metadataFields = {
    filename: file.name,
    product: product.trim(),
    version: version.trim(),
    partial,
    analyze,
    media,
  };
  const metadata = Object.fromEntries(
    Object.entries(metadataFields)
      .filter(([, value]) => value !== '')
      .map(([name, value]) => [name, String(value)]),
  );
  const upload: Upload = new Upload(file, {
    endpoint: '/api/uploads',
    metadata,
    retryDelays: RETRY_DELAYS_MS,
    removeFingerprintOnSuccess: true,
    // The server stores `metadata` when an upload is created, so different metadata must not resume that upload.
    fingerprint: async () => JSON.stringify([file.size, file.lastModified, metadata]),
    onProgress: (sentBytes) => updateTransfer(key, { sentBytes, errorMessage: undefined }),
    onShouldRetry(error) {
      const status = error.originalResponse?.getStatus() ?? 0;
      updateTransfer(key, { errorMessage: formatUploadError(error) });
      return RETRYABLE_STATUSES.includes(status);
    },
    onError: (error) => updateTransfer(key, { state: 'failed', errorMessage: formatUploadError(error) }),
    onSuccess() {
      updateTransfer(key, { state: 'sent', errorMessage: undefined, importId: upload.url?.split('/').at(-1) });
      invalidateLiveRoutes();
    },
  });
  const [previousUpload] = await upload.findPreviousUploads();
  if (previousUpload) upload.resumeFromPreviousUpload(previousUpload);
  updateTransfer(key, { upload, state: 'waiting' });
}

export function pauseTransfer({ key, upload }: Transfer): void {
  void upload?.abort();
  updateTransfer(key, { state: 'paused', errorMessage: undefined });
}

export function resumeTransfer({ key }: Transfer): void {
  updateTransfer(key, { state: 'waiting', errorMessage: undefined });
}

export function discardTransfer({ key, upload, state }: Transfer): void {
  // If the termination request fails, the gateway deletes the incomplete upload when it expires.
  if (state !== 'sent') upload?.abort(true).catch(() => {});
  setTransfers(transfers.filter((transfer) => transfer.key !== key));
}

function formatUploadError(error: Error): string {
  if (!(error instanceof DetailedError)) return error.message;
  const response = error.originalResponse;
  if (!response?.getStatus()) return 'The gateway is not responding.';
  try {
    return JSON.parse(response.getBody()).error.message;
  } catch {
    return response.getBody() || `The server responded with HTTP status ${response.getStatus()}.`;
  }
}
