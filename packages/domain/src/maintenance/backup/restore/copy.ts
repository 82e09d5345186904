import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createDeployment, initializeFormat, openStorage, type Storage } from '@firmstack/archive';
import type { Config } from '@firmstack/config';
import { getTokenFile } from '@firmstack/config';
import { FirmstackError, hashBlake3 } from '@firmstack/model';
import { ignoreMissingFile, replaceFile, syncPath } from '@firmstack/runtime/files';
import pMap from 'p-map';
import { getSpoolFileName, Spool } from '../../../imports/intake/spool.ts';
import {
  createReadBackError,
  hasBackupFormat,
  readFileChunks,
  readManifest,
  writeVerifiedFile,
} from '../directory/files.ts';
import { MANIFEST_FILE, type Manifest } from '../manifest.ts';
import { getPartialDirectory, getPendingDirectory } from './paths.ts';
import { assertDeploymentEmpty } from './preconditions.ts';

interface RestoreReport {
  created_at: string;
  imports: number;
  data_dir: string;
  damaged_files: string[];
}

interface RestoreContext {
  directory: string;
  manifest: Manifest;
  config: Config;
  damagedFiles: Set<string>;
  /** Adds the file's size to the progress. Call it once for each file of the manifest. */
  reportFileCopied(path: string): void;
}

/**
 * Copies the backup in `directory` to the empty deployment that `config` describes. It needs no server: the gateway
 * loads the catalog at its first start. An interrupted restore continues when it is run again.
 */
export async function restoreBackup(
  directory: string,
  config: Config,
  onProgress: (fraction: number) => void,
): Promise<RestoreReport> {
  const manifest = (await hasBackupFormat(directory)) && (await readManifest(directory));
  if (!manifest) throw new FirmstackError('bad_request', `${directory} contains no complete Firmstack backup.`);
  const partialDirectory = getPartialDirectory(config);
  if ((await readManifest(partialDirectory))?.id !== manifest.id) await assertDeploymentEmpty(config);

  const totalBytes = Object.values(manifest.files).reduce((sum, digest) => sum + (digest?.size ?? 0), 0);
  let copiedBytes = 0;
  const context: RestoreContext = {
    directory,
    manifest,
    config,
    damagedFiles: new Set(manifest.damagedFiles),
    reportFileCopied(path) {
      copiedBytes += manifest.files[path]?.size ?? 0;
      onProgress(copiedBytes / totalBytes);
    },
  };
  await mkdir(join(partialDirectory, 'catalog'), { recursive: true, mode: 0o700 });
  await replaceFile(join(partialDirectory, MANIFEST_FILE), JSON.stringify(manifest));
  await copyCatalog(context, partialDirectory);
  await copyArchive(context, await openStorage(config));
  await copyUploads(context);
  if (manifest.token !== null) await replaceFile(getTokenFile(config.data_dir), manifest.token);
  await rename(partialDirectory, getPendingDirectory(config));
  await syncPath(config.data_dir);

  return {
    created_at: manifest.createdAt,
    imports: manifest.importCount - manifest.deletedImportIds.length,
    data_dir: config.data_dir,
    damaged_files: [...context.damagedFiles],
  };
}

/** Returns false if the backup's file is missing or fails its hash. */
async function copyVerifiedFile(
  context: RestoreContext,
  path: string,
  target: string,
  temporaryDirectory: string,
): Promise<boolean> {
  const source = join(context.directory, path);
  const digest = context.manifest.files[path];
  if (!digest || !existsSync(source)) return false;
  context.reportFileCopied(path);
  return writeVerifiedFile(target, { ...digest, contents: readFileChunks(source) }, temporaryDirectory);
}

async function copyCatalog(context: RestoreContext, partialDirectory: string): Promise<void> {
  for (const path of Object.values(context.manifest.tables).flat()) {
    if (await copyVerifiedFile(context, path, join(partialDirectory, path), partialDirectory)) continue;
    await rm(partialDirectory, { recursive: true });
    const message = `${join(context.directory, path)} is missing or damaged, so nothing was restored. Use another copy of the backup, or copy its "archive" directory to archive_dir, start Firmstack and run \`firmstack check --rebuild\`.`;
    throw new FirmstackError('bad_backup', message);
  }
  await syncPath(join(partialDirectory, 'catalog'));
}

async function copyArchive(
  { directory, manifest, damagedFiles, reportFileCopied }: RestoreContext,
  storage: Storage,
): Promise<void> {
  await initializeFormat(storage);
  await createDeployment(storage, manifest.id);
  async function copyArchiveFile(path: string): Promise<void> {
    const name = path.slice('archive/'.length);
    const bytes = await readFile(join(directory, path)).catch(ignoreMissingFile);
    const isIntact = bytes !== undefined && hashBlake3(bytes) === manifest.files[path]?.blake3;
    if (!isIntact) damagedFiles.add(path);
    // The other frames of a damaged pack are still readable. `check` writes a missing record again from the catalog.
    if (bytes && (isIntact || name.startsWith('packs/'))) {
      await storage.put(name, bytes);
      if (!(await storage.get(name))?.equals(bytes)) throw createReadBackError(name);
    }
    reportFileCopied(path);
  }
  const paths = Object.keys(manifest.files).filter((path) => path.startsWith('archive/'));
  await pMap(paths, copyArchiveFile, { concurrency: 4 });
}

/** All uploads go to the spool. The gateway's recovery moves those of failed and cancelled imports to `failed_dir`. */
async function copyUploads(context: RestoreContext): Promise<void> {
  const { config, manifest, damagedFiles } = context;
  const spool = await Spool.open(config);
  for (const submission of manifest.submissions) {
    if (await spool.findSubmission(submission.requestId)) continue;
    const requestDirectory = join(spool.incomingDir, submission.requestId);
    await rm(requestDirectory, { recursive: true, force: true });
    await mkdir(requestDirectory, { recursive: true, mode: 0o700 });
    const uploads = submission.uploads.filter(({ id }) => !manifest.deletedImportIds.includes(id));
    for (const upload of uploads) {
      const path = `uploads/${upload.blake3}`;
      const isCopied = await copyVerifiedFile(
        context,
        path,
        join(requestDirectory, getSpoolFileName(upload)),
        requestDirectory,
      );
      if (!isCopied && path in manifest.files) damagedFiles.add(path);
    }
    await spool.commitRequest(requestDirectory, { ...submission, uploads });
  }
}
