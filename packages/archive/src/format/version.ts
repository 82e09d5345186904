import { FirmstackError } from '@firmstack/model';
import type { Storage } from '../storage/storage.ts';

const FILE_NAME = 'format';
const FORMAT_VERSION = 'firmstack-archive 1';

export async function checkFormat(storage: Storage): Promise<void> {
  const storedVersion = (await storage.get(FILE_NAME))?.toString().trim();
  if (storedVersion === undefined) {
    const message = `The archive's "${FILE_NAME}" file is missing. Check that the correct disk or bucket is configured and attached.`;
    throw new FirmstackError('archive_unavailable', message, { kind: 'retryable' });
  }
  if (storedVersion !== FORMAT_VERSION) {
    const message = `The archive has the format ${JSON.stringify(storedVersion.slice(0, 80))}, but this version of Firmstack reads "${FORMAT_VERSION}". Run the version that wrote the archive, or a later one.`;
    throw new FirmstackError('archive_format', message);
  }
}

/** Writes the format file if the storage has none. Throws `archive_format` if the storage has another format. */
export async function initializeFormat(storage: Storage): Promise<void> {
  if (!(await storage.get(FILE_NAME))) await storage.put(FILE_NAME, Buffer.from(`${FORMAT_VERSION}\n`));
  await checkFormat(storage);
}
