import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { FirmstackError } from '@firmstack/model';
import { acquireFileLock } from '@firmstack/runtime/file-lock';
import { replaceFile, syncPath } from '@firmstack/runtime/files';
import type { BackupRequest } from '../export.ts';
import {
  DATA_DIRECTORIES,
  dataFilePathSchema,
  type FileDigest,
  FORMAT_FILE,
  FORMAT_MARKER,
  MANIFEST_FILE,
  type Manifest,
  parseManifest,
} from '../manifest.ts';
import { readTar } from '../transport.ts';
import { computeDigest, hasBackupFormat, readManifest, writeVerifiedFile } from './files.ts';

interface BackupOptions {
  /** Requests a backup from the gateway, and returns the response as a tar stream. */
  requestBackup(request: BackupRequest): Promise<AsyncIterable<Uint8Array>>;
  /** Hash the files that the directory already has, instead of only comparing their sizes. */
  verify: boolean;
  onProgress(copiedBytes: number): void;
}

interface BackupReport {
  created_at: string;
  imports: number;
  size: number;
  copied_files: number;
  copied_bytes: number;
  damaged_files: string[];
}

/**
 * Makes `directory` a backup of the deployment's current state. Files are only added until the new manifest has
 * replaced the previous one, so the directory contains a complete backup whenever this is interrupted.
 */
export async function updateBackup(directory: string, options: BackupOptions): Promise<BackupReport> {
  await using _lock = await openBackupDirectory(directory);
  const previousManifest = await readManifest(directory);
  const digestsByPath = await collectDigests(directory, previousManifest, options.verify);
  const tar = await options.requestBackup({
    previous: previousManifest && { id: previousManifest.id, deployment_id: previousManifest.deploymentId },
    // Root records are not listed, because they are small and numerous. A pack that was damaged in the previous backup
    // is not listed either, because it may have been repaired.
    existing_files: [...digestsByPath.keys()].filter(
      (path) => !path.startsWith('archive/roots/') && !previousManifest?.damagedFiles.includes(path),
    ),
  });
  const { manifest, copiedFileCount, copiedBytes } = await receiveFiles(
    directory,
    tar,
    digestsByPath,
    options.onProgress,
  );

  // The packs of the previous backup may contain the only intact copy of an object that has since been damaged.
  const previousPacks = Object.keys(previousManifest?.files ?? {}).filter((path) => path.startsWith('archive/packs/'));
  const paths = [...Object.keys(manifest.files), ...(manifest.damagedFiles.length > 0 ? previousPacks : [])];
  const files = new Map(
    paths.flatMap((path) => (digestsByPath.has(path) ? [[path, digestsByPath.get(path) as FileDigest]] : [])),
  );
  for (const name of DATA_DIRECTORIES) await syncPath(join(directory, name));
  await replaceFile(join(directory, MANIFEST_FILE), JSON.stringify({ ...manifest, files: Object.fromEntries(files) }));
  for (const path of await listDataFiles(directory)) if (!files.has(path)) await rm(join(directory, path));

  return {
    created_at: manifest.createdAt,
    imports: manifest.importCount - manifest.deletedImportIds.length,
    size: files.values().reduce((sum, { size }) => sum + size, 0),
    copied_files: copiedFileCount,
    copied_bytes: copiedBytes,
    damaged_files: manifest.damagedFiles,
  };
}

/** Creates the layout in a new or empty directory, and returns the directory's lock. */
async function openBackupDirectory(directory: string): Promise<AsyncDisposable> {
  if (await mkdir(directory, { recursive: true, mode: 0o700 })) await syncPath(dirname(directory));
  if (!(await hasBackupFormat(directory))) {
    const unrelatedFileName = (await readdir(directory)).find(
      (name) => !['lost+found', `${FORMAT_FILE}.new`].includes(name),
    );
    if (unrelatedFileName) {
      const message = `${directory} is not a Firmstack backup, and contains ${JSON.stringify(unrelatedFileName)}. Choose an empty directory.`;
      throw new FirmstackError('bad_request', message);
    }
    await replaceFile(join(directory, FORMAT_FILE), FORMAT_MARKER);
  }
  const lock = await acquireFileLock(join(directory, 'lock'));
  if (!lock) throw new FirmstackError('busy', `Another backup is writing to ${directory}.`);
  await rm(join(directory, 'tmp'), { recursive: true, force: true });
  for (const name of ['tmp', ...DATA_DIRECTORIES]) await mkdir(join(directory, name), { recursive: true, mode: 0o700 });
  await syncPath(join(directory, 'archive'));
  return lock;
}

async function listDataFiles(directory: string): Promise<string[]> {
  const listDirectory = async (name: string) => (await readdir(join(directory, name))).map((file) => `${name}/${file}`);
  const paths = (await Promise.all(DATA_DIRECTORIES.map(listDirectory))).flat();
  return paths.filter((path) => dataFilePathSchema.safeParse(path).success);
}

/** Returns the digests of the files that need not be copied again. */
async function collectDigests(directory: string, previousManifest: Manifest | undefined, verify: boolean) {
  const digestsByPath = new Map<string, FileDigest>();
  for (const path of await listDataFiles(directory)) {
    const file = join(directory, path);
    const expectedDigest = previousManifest?.files[path];
    // A file that no manifest lists was verified by an interrupted backup.
    const actualDigest =
      expectedDigest && !verify ? { ...expectedDigest, size: (await stat(file)).size } : await computeDigest(file);
    if (!expectedDigest || (actualDigest.size === expectedDigest.size && actualDigest.blake3 === expectedDigest.blake3))
      digestsByPath.set(path, actualDigest);
  }
  return digestsByPath;
}

/** Writes the tar's new files, and adds their digests to `digestsByPath`. */
async function receiveFiles(
  directory: string,
  tar: AsyncIterable<Uint8Array>,
  digestsByPath: Map<string, FileDigest>,
  onProgress: BackupOptions['onProgress'],
) {
  let manifest: Manifest | undefined;
  let copiedFileCount = 0;
  let copiedBytes = 0;
  const mismatchedPaths: string[] = [];
  for await (const file of readTar(tar)) {
    const { path, size, blake3, contents } = file;
    if (path === MANIFEST_FILE) manifest = parseManifest(await text(contents), "the gateway's manifest");
    else if (path === FORMAT_FILE) assertSameFormat(await text(contents));
    else if (digestsByPath.get(path)?.blake3 === blake3) for await (const _chunk of contents);
    else if (await writeVerifiedFile(join(directory, dataFilePathSchema.parse(path)), file, join(directory, 'tmp'))) {
      digestsByPath.set(path, { size, blake3 });
      copiedFileCount++;
      copiedBytes += size;
      onProgress(copiedBytes);
    } else mismatchedPaths.push(path);
  }
  if (!manifest) throw new FirmstackError('backup_incomplete', "The gateway's response ended before its manifest.");
  manifest.damagedFiles.push(...mismatchedPaths);
  return { manifest, copiedFileCount, copiedBytes };
}

function assertSameFormat(format: string): void {
  if (format === FORMAT_MARKER) return;
  const message = `The gateway sends the format ${JSON.stringify(format.trim())}. Use the CLI version that matches the gateway.`;
  throw new FirmstackError('bad_backup', message);
}
