import { isUtf8 } from 'node:buffer';
import type { Archive } from '@firmstack/archive';
import { FirmstackError, formatSize, MiB, type Side } from '@firmstack/model';
import { requireBlobSize } from '../snapshots/blobs.ts';
import { computeDiff } from './diff-pool.ts';

const MAX_TEXT_BYTES = 16 * MiB;

async function readTextBlob(archive: Archive, blake3: string | undefined): Promise<Buffer> {
  if (blake3 === undefined) return Buffer.alloc(0);
  if ((await requireBlobSize(archive, blake3)) <= MAX_TEXT_BYTES) return archive.readToBuffer(blake3);
  const message = `A text diff supports files of up to ${formatSize(MAX_TEXT_BYTES)}. Download ${blake3} instead.`;
  throw new FirmstackError('too_large', message);
}

/** Compares two blobs line by line. An undefined hash stands for an empty file. Returns undefined if either is binary. */
export async function diffTextBlobs(archive: Archive, hashes: Partial<Record<Side, string>>, contextLineCount: number) {
  const [older, newer] = await Promise.all([readTextBlob(archive, hashes.from), readTextBlob(archive, hashes.to)]);
  if (older.includes(0) || newer.includes(0)) return undefined;
  // Latin-1 keeps all bytes distinct, whereas UTF-8 would decode two different invalid bytes to the same character.
  const encoding = isUtf8(older) && isUtf8(newer) ? 'utf8' : 'latin1';
  const texts = { from: older.toString(encoding), to: newer.toString(encoding), context: contextLineCount };
  return computeDiff('text', texts, older.length + newer.length);
}
