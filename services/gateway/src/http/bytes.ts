import { pipeline } from 'node:stream/promises';
import type { Archive } from '@firmstack/archive';
import { requireBlobSize } from '@firmstack/domain/snapshots';
import { FirmstackError, replaceControlCharacters } from '@firmstack/model';
import type { HttpExchange } from './mount.ts';

interface DownloadSource {
  blake3: string;
  size: number;
  /** `end` is exclusive. */
  read(range: { start: number; end: number }): AsyncIterable<Buffer>;
}

/**
 * Either a download named `fileName`, or inline content of `contentType`. Only files that Firmstack generated may be
 * sent inline.
 */
type Disposition = { fileName: string } | { contentType: string };

export function setAttachmentName({ response }: HttpExchange, name: string): void {
  response.attachment(replaceControlCharacters(name));
}

/** Sends `source`, or the one range of it that was requested, with headers that keep a browser from executing it. */
export async function sendBytes(
  exchange: HttpExchange,
  source: DownloadSource,
  disposition: Disposition,
): Promise<void> {
  const { request, response } = exchange;
  const etag = `"${source.blake3}"`;
  const ranges = (request.get('if-range') ?? etag) === etag ? request.range(source.size, { combine: true }) : undefined;
  if (ranges === -1) {
    response.set('content-range', `bytes */${source.size}`);
    throw new FirmstackError(
      'range_not_satisfiable',
      `The requested range is outside the ${source.size} bytes of the file.`,
    );
  }
  if ('fileName' in disposition) setAttachmentName(exchange, disposition.fileName);
  response.type('contentType' in disposition ? disposition.contentType : 'application/octet-stream');
  response.set({ etag, 'accept-ranges': 'bytes', 'cache-control': 'private, no-cache' });
  if (request.fresh) return void response.status(304).end();

  const [singleRange] = Array.isArray(ranges) && ranges.type === 'bytes' && ranges.length === 1 ? ranges : [];
  const range = singleRange ? { start: singleRange.start, end: singleRange.end + 1 } : { start: 0, end: source.size };
  if (singleRange)
    response.status(206).set('content-range', `bytes ${singleRange.start}-${singleRange.end}/${source.size}`);
  response.set('content-length', String(range.end - range.start));
  if (request.method === 'HEAD' || source.size === 0) return void response.end();
  await sendStream(exchange, source.read(range));
}

/** Waits for the first chunk before it sends the headers, so that an early error still produces an error response. */
export async function sendStream({ response }: HttpExchange, chunks: AsyncIterable<Buffer | string>): Promise<void> {
  const iterator = chunks[Symbol.asyncIterator]();
  try {
    const firstChunk = await iterator.next();
    if (!firstChunk.done) response.write(firstChunk.value);
    await pipeline({ [Symbol.asyncIterator]: () => iterator }, response);
  } finally {
    await iterator.return?.();
  }
}

export async function sendBlob(exchange: HttpExchange, archive: Archive, blake3: string, disposition: Disposition) {
  const size = await requireBlobSize(archive, blake3);
  await sendBytes(exchange, { blake3, size, read: (range) => archive.read(blake3, range) }, disposition);
}
