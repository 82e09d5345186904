import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FirmstackError } from '@firmstack/model';
import type { Service } from '@firmstack/queue';
import { acquireFileLock } from '@firmstack/runtime/file-lock';
import { requestSignatureSync } from '../../../comparisons/signatures.ts';
import type { Stores } from '../../../context.ts';
import { indexAnalysisOutputs, indexSnapshots } from '../../reindexing.ts';
import { readManifest } from '../directory/files.ts';
import { listAppliedMigrations } from '../dump.ts';
import { decodeBatch, MANIFEST_FILE, type Manifest } from '../manifest.ts';
import { type DumpReader, findRestoredBackupId, loadCatalog, loadRoots } from './load-tables.ts';
import { getPartialDirectory, getPendingDirectory } from './paths.ts';
import { assertCatalogEmpty } from './preconditions.ts';

type LoadContext = Stores & Pick<Service, 'config' | 'log' | 'stopSignal'>;

/** Loads the catalog that `restoreBackup` left in `data_dir`, if any. Call it before accepting or recovering uploads. */
export async function loadPendingRestore(context: LoadContext): Promise<void> {
  const { config, db, log } = context;
  if (existsSync(getPartialDirectory(config))) {
    const message = `The restore into ${config.data_dir} has not finished. Run \`firmstack restore\` again.`;
    throw new FirmstackError('restore_incomplete', message);
  }
  const directory = getPendingDirectory(config);
  if (!existsSync(join(directory, MANIFEST_FILE))) return;
  await using lock = await acquireFileLock(`${directory}.lock`);
  if (!lock) throw new FirmstackError('busy', 'Another gateway is loading the restored backup. Start this one later.');
  const manifest = await readManifest(directory);
  if (!manifest) return;

  if ((await findRestoredBackupId(db)) !== manifest.id) {
    log.info({ created_at: manifest.createdAt, imports: manifest.importCount }, 'loading the restored backup');
    await loadBackup(context, directory, manifest);
  }
  if ('signature_sync' in manifest.tables) await requestSignatureSync(db, { retry: false });
  await rm(directory, { recursive: true });
  log.info('loaded the restored backup');
}

/** Only the last transaction makes imports and tasks visible. The steps before it are safe to repeat. */
async function loadBackup(context: LoadContext, directory: string, manifest: Manifest): Promise<void> {
  const { archive, db, stopSignal } = context;
  const appliedMigrations = await listAppliedMigrations(db);
  const unknownMigration = manifest.migrations.find((name) => !appliedMigrations.includes(name));
  if (unknownMigration) {
    const message = `The backup was made by a later version of Firmstack (migration ${unknownMigration}). Upgrade, and start again.`;
    throw new FirmstackError('bad_backup', message);
  }
  await assertCatalogEmpty(db);

  const readDump: DumpReader = async function* (table) {
    for (const path of manifest.tables[table] ?? []) yield decodeBatch(await readFile(join(directory, path)));
  };
  const task = { signal: stopSignal, reportProgress() {} };
  await loadRoots(db, readDump);
  await indexSnapshots(context, await archive.rebuild(), task);
  for await (const rows of readDump('analysis_outputs')) {
    await indexAnalysisOutputs(
      context,
      rows.flatMap(({ output }) => output ?? []),
      task,
    );
  }
  const { id: backupId, deletedImportIds } = manifest;
  await loadCatalog(db, { backupId, tableNames: Object.keys(manifest.tables), readDump, deletedImportIds });
}
