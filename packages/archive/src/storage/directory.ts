import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ignoreMissingFile, syncPath } from '@firmstack/runtime/files';
import pMap, { pMapSkip } from 'p-map';
import type { Storage } from './storage.ts';

async function writeDurably(path: string, bytes: Buffer): Promise<void> {
  await using file = await open(path, 'wx');
  await file.writeFile(bytes);
  await file.datasync();
}

async function readRange(path: string, offset: number, target: Buffer): Promise<Buffer> {
  await using file = await open(path, 'r');
  const { bytesRead } = await file.read(target, 0, target.length, offset);
  return target.subarray(0, bytesRead);
}

export async function openDirectoryStorage(rootDir: string): Promise<Storage> {
  const temporaryDir = join(rootDir, 'tmp');
  const createdDirs = await Promise.all(
    ['packs', 'roots', 'tmp'].map((name) => mkdir(join(rootDir, name), { recursive: true })),
  );
  if (createdDirs.some(Boolean)) await Promise.all([rootDir, dirname(rootDir)].map(syncPath));

  return {
    async put(name, bytes) {
      const temporaryFile = join(temporaryDir, randomUUID());
      try {
        await writeDurably(temporaryFile, bytes);
        await rename(temporaryFile, join(rootDir, name));
      } catch (error) {
        await rm(temporaryFile, { force: true });
        throw error;
      }
      await syncPath(dirname(join(rootDir, name)));
    },

    get(name, range) {
      const path = join(rootDir, name);
      return (range ? readRange(path, range.offset, range.target) : readFile(path)).catch(ignoreMissingFile);
    },

    async list(directory) {
      const describeFile = async (file: string) => {
        const stats = await stat(join(rootDir, directory, file)).catch(ignoreMissingFile);
        return stats ? { name: `${directory}/${file}`, sizeBytes: stats.size } : pMapSkip;
      };
      return pMap(await readdir(join(rootDir, directory)), describeFile, { concurrency: 8 });
    },

    async remove(names) {
      const paths = names.map((name) => join(rootDir, name));
      await pMap(paths, (path) => rm(path, { force: true }), { concurrency: 8 });
      await Promise.all([...new Set(paths.map(dirname))].map(syncPath));
    },

    async removeTemporaryFiles() {
      for (const file of await readdir(temporaryDir)) await rm(join(temporaryDir, file), { force: true });
    },
  };
}
