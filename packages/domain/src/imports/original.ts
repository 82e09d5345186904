import { open } from 'node:fs/promises';
import type { Stores } from '../context.ts';
import type { Spool } from './intake/spool.ts';
import { getImport } from './records.ts';
import { isRetained } from './stage-results.ts';

interface OriginalReader extends AsyncDisposable {
  name: string;
  blake3: string;
  size: number;
  /** `end` is exclusive. */
  read(range: { start: number; end: number }): AsyncIterable<Buffer>;
}

/** Opens an import's upload: in the spool until it is retained, and in the archive afterwards. */
export async function openImportOriginal(
  { archive, db, spool }: Stores & { spool: Spool },
  id: string,
): Promise<OriginalReader> {
  const importRecord = await getImport(db, id);
  const { blake3, size, name } = importRecord;
  const spoolPath = isRetained(importRecord) ? undefined : spool.findFile(importRecord);
  // A file that was removed from the spool after `findFile` returned is in the archive.
  const spoolFileHandle = spoolPath ? await open(spoolPath).catch(() => undefined) : undefined;
  return {
    name,
    blake3,
    size,
    read: ({ start, end }) =>
      spoolFileHandle?.createReadStream({ start, end: end - 1, autoClose: false }) ??
      archive.read(blake3, { start, end }),
    [Symbol.asyncDispose]: async () => spoolFileHandle?.close(),
  };
}
