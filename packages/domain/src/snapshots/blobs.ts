import type { Archive } from '@firmstack/archive';
import { FirmstackError } from '@firmstack/model';

export async function requireBlobSize(archive: Archive, blake3: string): Promise<number> {
  const size = await archive.getBlobSize(blake3);
  if (size === undefined) throw new FirmstackError('not_found', `The archive has no blob ${blake3}.`);
  return size;
}
