import { randomUUID } from 'node:crypto';
import { open, readFile } from 'node:fs/promises';
import { encodeRootRecord, listPacks, listRoots } from '@firmstack/archive';
import type { Config } from '@firmstack/config';
import { getTokenFile } from '@firmstack/config';
import { FirmstackError, hashBlake3, MiB, type Upload } from '@firmstack/model';
import { ignoreMissingFile } from '@firmstack/runtime/files';
import type { Stores } from '../../context.ts';
import type { Spool } from '../../imports/intake/spool.ts';
import { findUpload } from '../../imports/submissions.ts';
import { assertCatalogConsistent } from '../catalog-consistency.ts';
import { dumpCatalog, listAppliedMigrations, listUnretainedSubmissions } from './dump.ts';
import { encodeBatch, FORMAT_FILE, FORMAT_MARKER, MANIFEST_FILE, type Manifest } from './manifest.ts';
import { type BackupFile, toBackupFile, writeTar } from './transport.ts';

interface BackupContext extends Stores {
  config: Config;
  spool: Spool;
  stopSignal: AbortSignal;
}

/** The current contents of the client's backup directory. */
export interface BackupRequest {
  previous?: { id: string; deployment_id: string } | undefined;
  existing_files: string[];
}

/**
 * Writes a tar of one consistent state of the deployment, without the request's `existing_files`. The manifest comes
 * last. `openOutput` is called only once the request has been accepted.
 */
export async function exportBackup(
  context: BackupContext,
  request: BackupRequest,
  openOutput: () => NodeJS.WritableStream,
): Promise<void> {
  const { archive } = context;
  const deployment = await archive.getDeployment();
  const { previous } = request;
  if (previous && previous.deployment_id !== deployment.id && previous.id !== deployment.restoredFrom) {
    const message = `The directory contains a backup of another deployment (${previous.deployment_id}, and this is ${deployment.id}). Choose an empty directory.`;
    throw new FirmstackError('bad_request', message);
  }
  // A backup of a lost or outdated database would replace a complete backup with an incomplete one.
  await assertCatalogConsistent(context, 'nothing was backed up');
  // Acquired before the database snapshot, so that garbage collection cannot delete a pack that the snapshot lists.
  using _pinnedPacks = await archive.pinPacks();
  const catalogSnapshot = await takeCatalogSnapshot(context, deployment.id);
  await writeTar(
    generateFiles(context, catalogSnapshot, new Set(request.existing_files)),
    openOutput(),
    context.stopSignal,
  );
}

type CatalogSnapshot = Awaited<ReturnType<typeof takeCatalogSnapshot>>;

/** Buffers the compressed rows, so that a slow client does not keep the transaction open. */
async function takeCatalogSnapshot({ archive, config, db }: BackupContext, deploymentId: string) {
  const token = (await readFile(getTokenFile(config.data_dir), 'utf8').catch(ignoreMissingFile)) ?? null;
  const transaction = db.transaction().setIsolationLevel('repeatable read');
  return transaction.execute(async (trx) => {
    const manifest: Manifest = {
      id: randomUUID(),
      deploymentId,
      createdAt: new Date().toISOString(),
      migrations: await listAppliedMigrations(trx),
      importCount: 0,
      tables: {},
      submissions: (await listUnretainedSubmissions(trx)).map((submission) => ({
        ...submission,
        idempotencyKey: null,
      })),
      deletedImportIds: [],
      token,
      files: {},
      damagedFiles: [],
    };
    const batches = new Map<string, Buffer>();
    for await (const { table, rows } of dumpCatalog(trx)) {
      const bytes = await encodeBatch(rows);
      const path = `catalog/${hashBlake3(bytes)}`;
      batches.set(path, bytes);
      manifest.tables[table] ??= [];
      manifest.tables[table].push(path);
      if (table === 'imports') manifest.importCount += rows.length;
    }
    const roots = await listRoots(trx);
    const incompleteRoots = await archive.listIncompleteRoots(trx, roots);
    return { manifest, batches, roots, incompleteRoots, packs: await listPacks(trx) };
  });
}

async function* generateFiles(
  context: BackupContext,
  catalogSnapshot: CatalogSnapshot,
  existingFiles: Set<string>,
): AsyncGenerator<BackupFile> {
  const { manifest, batches, roots, incompleteRoots, packs } = catalogSnapshot;
  async function* includeFile(path: string, generateFile: () => Iterable<BackupFile> | AsyncIterable<BackupFile>) {
    if (path in manifest.files) return;
    if (existingFiles.has(path)) {
      manifest.files[path] = null;
      return;
    }
    for await (const file of generateFile()) {
      manifest.files[path] = { size: file.size, blake3: file.blake3 };
      yield file;
    }
  }

  yield toBackupFile(FORMAT_FILE, Buffer.from(FORMAT_MARKER));
  for (const { requestId, uploads } of manifest.submissions) {
    for (const upload of uploads) {
      yield* includeFile(`uploads/${upload.blake3}`, () =>
        readUpload(context, { ...upload, request_id: requestId }, manifest),
      );
    }
  }
  for (const [path, bytes] of batches) yield* includeFile(path, () => [toBackupFile(path, bytes)]);
  // Root records are encoded from the snapshot's rows, because a later commit may have deleted their files.
  for (const root of roots) {
    const path = `archive/${root.recordName}`;
    yield* includeFile(path, () => [toBackupFile(path, encodeRootRecord(root))]);
  }
  for (const { name } of packs) yield* includeFile(`archive/${name}`, () => readPack(context, name, manifest));
  // A rebuild drops a lost pack from the index, after which only the roots show that something is missing.
  if (manifest.damagedFiles.length === 0) {
    manifest.damagedFiles = incompleteRoots.map(({ recordName }) => `archive/${recordName}`);
  }
  yield toBackupFile(MANIFEST_FILE, Buffer.from(JSON.stringify(manifest)));
}

/** Yields the upload from its current location. It moves only from the spool to `failed_dir` to the archive. */
async function* readUpload(
  { archive, db, spool }: BackupContext,
  upload: Upload & { request_id: string },
  manifest: Manifest,
): AsyncGenerator<BackupFile> {
  const { id, blake3, size } = upload;
  const file = { path: `uploads/${blake3}`, blake3, size };
  for (let uploadPath = spool.findFile(upload); uploadPath; uploadPath = spool.findFile(upload)) {
    await using handle = await open(uploadPath).catch(ignoreMissingFile);
    if (!handle) continue;
    if ((await handle.stat()).size !== size) manifest.damagedFiles.push(file.path);
    else yield { ...file, contents: handle.createReadStream({ highWaterMark: MiB, autoClose: false }) };
    return;
  }
  if ((await archive.getBlobSize(blake3)) !== undefined) yield { ...file, contents: archive.read(blake3) };
  else if (await findUpload(db, id)) manifest.damagedFiles.push(file.path);
  else manifest.deletedImportIds.push(id);
}

async function* readPack({ archive }: BackupContext, name: string, manifest: Manifest): AsyncGenerator<BackupFile> {
  const pack = await archive.readPack(name);
  if (!pack || pack.isDamaged) manifest.damagedFiles.push(`archive/${name}`);
  if (pack) yield toBackupFile(`archive/${name}`, pack.bytes);
}
