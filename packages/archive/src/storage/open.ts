import { openDirectoryStorage } from './directory.ts';
import type { Storage } from './storage.ts';

export interface ArchiveSettings {
  archive_dir: string;
  archive_url?: string | undefined;
}

export async function openStorage(settings: ArchiveSettings): Promise<Storage> {
  if (!settings.archive_url) return openDirectoryStorage(settings.archive_dir);
  const { openS3Storage } = await import('./s3.ts');
  return openS3Storage(settings.archive_url);
}
