import { constants, copyFile, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getErrorCode, hashBlake3 } from '@firmstack/model';
import { z } from 'zod';
import { digestFile, OUTPUT_FILES, type Receipt, readReceipt } from './outputs.ts';

export interface CheckpointKey {
  /** The program's BLAKE3 hash. */
  inputHash: string;
  /** The hash of Ghidra's build, the adapter version and the settings. */
  profileId: string;
}

const manifestSchema = z.object({
  inputHash: z.string(),
  profileId: z.string(),
  /** Each file's BLAKE3 hash. */
  files: z.record(z.enum(OUTPUT_FILES), z.string()),
});

/** Stored in Postgres and not with the files, so that a corruption of the files cannot also alter their hashes. */
type CheckpointManifest = z.output<typeof manifestSchema>;

/**
 * Copies `outputDir` to a checkpoint without fsync. A checkpoint that a crash corrupts fails the hash check on restore,
 * and the program is analyzed again.
 */
export async function saveCheckpoint(
  checkpointDir: string,
  key: CheckpointKey,
  outputDir: string,
): Promise<CheckpointManifest> {
  const hashByFileName = await hashOutputs(outputDir);
  const targetDir = getCheckpointPath(checkpointDir, key);
  await mkdir(dirname(targetDir), { recursive: true, mode: 0o700 });
  const stagingDir = await mkdtemp(`${targetDir}.saving-`);
  try {
    await copyOutputs(outputDir, stagingDir);
    await removeCheckpoint(checkpointDir, key);
    await rename(stagingDir, targetDir);
  } finally {
    await rm(stagingDir, { recursive: true, force: true });
  }
  return { inputHash: key.inputHash, profileId: key.profileId, files: hashByFileName };
}

/**
 * Copies a checkpoint into `outputDir` and verifies the copy against `recordedManifest`. Returns undefined and leaves
 * no files if the checkpoint is missing, corrupt or for another key. The caller then checks the database's symbols with
 * `GhidraEngine.verify`.
 */
export async function restoreCheckpoint(
  checkpointDir: string,
  key: CheckpointKey,
  recordedManifest: unknown,
  outputDir: string,
): Promise<Receipt | undefined> {
  const manifest = manifestSchema.safeParse(recordedManifest).data;
  if (manifest?.inputHash !== key.inputHash || manifest.profileId !== key.profileId) return undefined;
  await mkdir(outputDir, { recursive: true });
  try {
    await copyOutputs(getCheckpointPath(checkpointDir, key), outputDir);
    const hashByFileName = await hashOutputs(outputDir);
    if (OUTPUT_FILES.every((name) => hashByFileName[name] === manifest.files[name])) {
      const receipt = await readReceipt(outputDir);
      if (receipt.profileId === key.profileId) return receipt;
    }
  } catch (error) {
    // The caller recovers from an unusable checkpoint by analyzing the program, which would also fail on a full disk.
    if (getErrorCode(error) === 'ENOSPC') throw error;
  }
  for (const name of OUTPUT_FILES) await rm(join(outputDir, name), { force: true });
  return undefined;
}

function removeCheckpoint(checkpointDir: string, key: CheckpointKey): Promise<void> {
  return rm(getCheckpointPath(checkpointDir, key), { recursive: true, force: true });
}

function getCheckpointPath(checkpointDir: string, { inputHash, profileId }: CheckpointKey): string {
  return join(checkpointDir, hashBlake3(`${inputHash} ${profileId}`));
}

async function copyOutputs(sourceDir: string, targetDir: string): Promise<void> {
  for (const name of OUTPUT_FILES)
    await copyFile(join(sourceDir, name), join(targetDir, name), constants.COPYFILE_FICLONE);
}

async function hashOutputs(dir: string): Promise<CheckpointManifest['files']> {
  const hashes = OUTPUT_FILES.map(async (name) => [name, (await digestFile(join(dir, name))).blake3]);
  return Object.fromEntries(await Promise.all(hashes));
}
