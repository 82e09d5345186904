import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openStorage } from '@firmstack/archive';
import type { Config } from '@firmstack/config';
import { type Database, openDatabase } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { ignoreMissingFile } from '@firmstack/runtime/files';
import { isCatalogEmpty } from './load-tables.ts';

/** Returns the path of any file below `directory`. Empty directories, such as mount points, are ignored. */
async function findAnyFile(directory: string): Promise<string | undefined> {
  for (const entry of (await readdir(directory, { withFileTypes: true }).catch(ignoreMissingFile)) ?? []) {
    if (entry.name === 'lost+found') continue;
    const path = join(directory, entry.name);
    const file = entry.isDirectory() ? await findAnyFile(path) : path;
    if (file) return file;
  }
  return undefined;
}

function createNotEmptyError(setting: string, contentDescription: string): FirmstackError {
  const message = `A restore needs an empty ${setting}, but it contains ${contentDescription}. Stop Firmstack and move that data away, or set another ${setting}.`;
  return new FirmstackError('bad_request', message);
}

export async function assertCatalogEmpty(db: Database): Promise<void> {
  if (!(await isCatalogEmpty(db))) throw createNotEmptyError('database', 'imports or names');
}

/** Throws unless the directories, the bucket and the database that `config` names are all empty. */
export async function assertDeploymentEmpty(config: Config): Promise<void> {
  for (const setting of ['data_dir', 'spool_dir', 'failed_dir', 'archive_dir'] as const) {
    const file = await findAnyFile(config[setting]);
    if (file) throw createNotEmptyError(setting, file);
  }
  if (config.archive_url) {
    const storage = await openStorage(config);
    const [file] = [...(await storage.list('roots')), ...(await storage.list('packs'))];
    if (file) throw createNotEmptyError('archive_url', file.name);
  }
  if (config.database_url) {
    await using db = openDatabase(config.database_url);
    await assertCatalogEmpty(db);
  }
}
