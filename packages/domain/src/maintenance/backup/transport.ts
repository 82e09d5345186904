import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { hashBlake3 } from '@firmstack/model';
import { extract, pack } from 'tar-stream';
import type { FileDigest } from './manifest.ts';

// The gateway sends a backup as a tar stream. Each file's hash is its pax `comment`, which other tar readers ignore.

export interface BackupFile extends FileDigest {
  path: string;
  contents: AsyncIterable<Buffer>;
}

export function toBackupFile(path: string, bytes: Buffer): BackupFile {
  return { path, size: bytes.length, blake3: hashBlake3(bytes), contents: Readable.from([bytes]) };
}

export async function writeTar(
  files: AsyncIterable<BackupFile>,
  output: NodeJS.WritableStream,
  signal: AbortSignal,
): Promise<void> {
  const tar = pack();
  async function addFiles(): Promise<void> {
    for await (const { path, size, blake3, contents } of files) {
      const entry = tar.entry({ name: path, size, mode: 0o600, pax: { comment: blake3 } });
      await pipeline(contents, entry as unknown as NodeJS.WritableStream);
    }
    tar.finalize();
  }
  await Promise.all([
    addFiles().catch((error) => tar.destroy(error)),
    pipeline(tar as unknown as Readable, output, { signal }),
  ]);
}

/** Each file's `contents` must be read to the end before the next file is requested. */
export async function* readTar(input: AsyncIterable<Uint8Array>): AsyncGenerator<BackupFile> {
  const tar = extract();
  // An error here destroys `tar`, whose iterator then throws it.
  pipeline(Readable.from(input, { objectMode: false }), tar as unknown as NodeJS.WritableStream).catch(() => {});
  for await (const entry of tar) {
    const { name, size, pax } = entry.header;
    const blake3 = (pax as { comment?: string } | null)?.comment ?? '';
    yield { path: name, size, blake3, contents: entry as AsyncIterable<Buffer> };
  }
}
