import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

const STAT_BLOCK_BYTES = 512;
const ENTRIES_PER_YIELD = 1000;
const SLASH = Buffer.from('/');

/** Returns the disk space of a file, which excludes its holes. */
export const getAllocatedBytes = ({ blocks }: Stats) => blocks * STAT_BLOCK_BYTES;

/** Yields the disk space of each inode at or below `path`. Paths are bytes, since a tool may use any file name. */
function* walkAllocatedBytes(path: string): Generator<number> {
  const pendingPaths = [Buffer.from(path)];
  const countedInodes = new Set<number>();
  for (let current = pendingPaths.pop(); current; current = pendingPaths.pop()) {
    try {
      const stats = lstatSync(current);
      if (countedInodes.has(stats.ino)) continue;
      countedInodes.add(stats.ino);
      yield getAllocatedBytes(stats);
      const names = stats.isDirectory() ? readdirSync(current, 'buffer') : [];
      for (const name of names) pendingPaths.push(Buffer.concat([current, SLASH, name]));
    } catch {
      // A running tool may remove an entry or revoke its permissions after it was listed.
    }
  }
}

/** Returns the disk usage in bytes, as `du` does. Spawning `du` would double the cost of a short job. */
export function measureDiskUsageSync(path: string): number {
  return walkAllocatedBytes(path).reduce((total, bytes) => total + bytes, 0);
}

/** Like `measureDiskUsageSync`, but yields to the event loop in a large tree. */
export async function measureDiskUsage(path: string): Promise<number> {
  let [totalBytes, entryCount] = [0, 0];
  for (const bytes of walkAllocatedBytes(path)) {
    totalBytes += bytes;
    if (++entryCount % ENTRIES_PER_YIELD === 0) await setImmediate();
  }
  return totalBytes;
}
