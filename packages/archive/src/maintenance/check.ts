import type { Database } from '@firmstack/database';
import pMap, { pMapSkip } from 'p-map';
import { readDirectory } from '../format/pack.ts';
import { type Root, type RootRef, toRoot } from '../format/root.ts';
import { readArchiveEpoch } from '../queries/epoch.ts';
import { listPacks, locateObjects } from '../queries/objects.ts';
import { listRoots } from '../queries/roots.ts';
import { ObjectReader, type ReadFailure } from '../read/objects.ts';
import type { FindObjects } from '../read/range-reader.ts';
import { BlobVerifier, type VerifyOptions } from '../read/verifier.ts';
import type { Storage, StoredFile } from '../storage/storage.ts';
import { KEYS_PER_BATCH, listReferencedBlobs } from './reachability.ts';
import { classifyRecords, listUnpublishedRoots, republishRecord } from './records.ts';

export interface CheckOptions {
  signal?: AbortSignal | undefined;
  /** Reports the number of checked roots. */
  onProgress?: ((progress: { done: number; total: number }) => void) | undefined;
}

export interface CheckReport {
  ok: boolean;
  roots: number;
  /** The number of distinct blobs that the roots and their snapshots reference. `sizeBytes` is their total size. */
  blobs: number;
  sizeBytes: number;
  /** Adding these blobs again repairs them. */
  damaged: { blake3: string; failure: ReadFailure }[];
  /** The roots that reference a damaged blob, each with those blobs. */
  affected: (RootRef & { blobs: string[] })[];
  /**
   * Referenced packs that are missing or have a damaged directory. Garbage collection rewrites one if its objects are
   * intact.
   */
  damagedPacks: string[];
  /** Root records in storage that the database lacks. `rebuild` restores those that are not damaged. */
  unknownRecords: string[];
  /** The number of missing or damaged root records that the check wrote again from the database. */
  restoredRecords: number;
}

/** Verifies the blobs that roots reference. A blob that several roots share is read once. */
export class RootVerifier {
  blobCount = 0;
  sizeBytes = 0;
  readonly #visitedKeys = new Set<string>();
  readonly #objectReader: ObjectReader;
  readonly #verifier: BlobVerifier;
  readonly #findObjects: FindObjects;
  readonly #options: VerifyOptions;

  constructor(storage: Storage, findObjects: FindObjects, options: VerifyOptions) {
    this.#objectReader = new ObjectReader(storage);
    this.#verifier = new BlobVerifier(storage, findObjects);
    this.#findObjects = findObjects;
    this.#options = options;
  }

  /** Returns the failure of each of the root's blobs that does not pass verification. */
  async verifyRoot(root: Pick<Root, 'blobs' | 'snapshots'>): Promise<Map<string, ReadFailure>> {
    const { failures } = this.#verifier;
    // `blobs` includes the snapshots, so an unreadable snapshot is reported like any other blob.
    const { blobs } = await listReferencedBlobs(this.#objectReader, this.#findObjects, root);
    const unvisitedKeys = blobs.filter((key) => !this.#visitedKeys.has(key));
    for (let offset = 0; offset < unvisitedKeys.length; offset += KEYS_PER_BATCH) {
      const keys = unvisitedKeys.slice(offset, offset + KEYS_PER_BATCH);
      const objects = await this.#findObjects(keys);
      const batch = keys.map((blake3) => ({ blake3, size: objects.get(blake3)?.size ?? 0 }));
      await this.#verifier.verifyBlobs(batch, this.#options);
      for (const { blake3, size } of batch) {
        this.#visitedKeys.add(blake3);
        this.blobCount++;
        this.sizeBytes += size;
      }
    }
    const rootFailures = new Map<string, ReadFailure>();
    for (const key of blobs) {
      const failure = failures.get(key);
      if (failure) rootFailures.set(key, failure);
    }
    return rootFailures;
  }
}

export async function checkArchive(db: Database, storage: Storage, options: CheckOptions): Promise<CheckReport> {
  for (;;) {
    const epoch = await readArchiveEpoch(db);
    const report = await runCheckPass(db, storage, options);
    // If a root was deleted and garbage collected during the pass, its blobs appear damaged. Check again then.
    if (report.ok || (await readArchiveEpoch(db)) === epoch) return report;
  }
}

async function runCheckPass(
  db: Database,
  storage: Storage,
  { signal, onProgress }: CheckOptions,
): Promise<CheckReport> {
  const packsInUse = new Set<string>();
  const findObjects: FindObjects = async (keys) => {
    const objects = await locateObjects(db, keys);
    for (const { pack } of objects.values()) packsInUse.add(pack);
    return objects;
  };
  const verifier = new RootVerifier(storage, findObjects, { signal });
  const rows = await listRoots(db);
  const damaged = new Map<string, ReadFailure>();
  const affected: CheckReport['affected'] = [];
  for (const [index, root] of rows.map(toRoot).entries()) {
    signal?.throwIfAborted();
    const failures = await verifier.verifyRoot(root);
    for (const [key, failure] of failures) damaged.set(key, failure);
    if (failures.size > 0) affected.push({ kind: root.kind, id: root.id, blobs: [...failures.keys()] });
    onProgress?.({ done: index + 1, total: rows.length });
  }

  const packs = (await listPacks(db)).filter(({ name }) => packsInUse.has(name));
  const getNameIfDamaged = async (pack: StoredFile) => ((await readDirectory(storage, pack)) ? pMapSkip : pack.name);
  const damagedPacks = await pMap(packs, getNameIfDamaged, { concurrency: 4, signal });

  let restoredRecords = 0;
  for (const row of await listUnpublishedRoots(storage, rows)) {
    if (await db.transaction().execute((trx) => republishRecord(trx, storage, row))) restoredRecords++;
  }
  const { unknownRecords } = await classifyRecords(db, storage);

  return {
    ok: damaged.size === 0 && damagedPacks.length === 0 && unknownRecords.length === 0,
    roots: rows.length,
    blobs: verifier.blobCount,
    sizeBytes: verifier.sizeBytes,
    damaged: [...damaged].map(([blake3, failure]) => ({ blake3, failure })),
    affected,
    damagedPacks,
    unknownRecords,
    restoredRecords,
  };
}
