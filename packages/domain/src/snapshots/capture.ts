import { join } from 'node:path';
import { type Entry, encodeName, getParentPath } from '@firmstack/model';

interface FileStore {
  addFile(file: string): Promise<{ blake3: string; size: number }>;
}

/** Stores the files at `paths` under `dir`, and returns their entries and those of their ancestor directories. */
export async function captureFiles(store: FileStore, dir: string, paths: readonly string[]): Promise<Entry[]> {
  const entries = new Map<string, Entry>();
  for (const relativePath of paths) {
    const path = relativePath
      .split('/')
      .map((name) => encodeName(Buffer.from(name)))
      .join('/');
    entries.set(path, { path, type: 'file', status: 'ok', ...(await store.addFile(join(dir, relativePath))) });
    for (
      let ancestor = getParentPath(path);
      ancestor !== '' && !entries.has(ancestor);
      ancestor = getParentPath(ancestor)
    ) {
      entries.set(ancestor, { path: ancestor, type: 'directory', status: 'ok', size: 0 });
    }
  }
  return [...entries.values()];
}
