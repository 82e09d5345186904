import type { Archive } from '@firmstack/archive';
import { assembleRelease, type ReleasePart, resolveNewerParts } from '@firmstack/compare';
import type { ComparisonLayer } from '@firmstack/database';
import { containsPath, type Entry, FirmstackError, getBaseName, type Side } from '@firmstack/model';
import type { Stores } from '../context.ts';
import { resolveLayers } from '../releases/composition.ts';

/** Returns true if the tree of either side has `path`, at any depth. */
export async function hasComparedPath(
  { archive, db }: Stores,
  request: Record<Side | 'path', string>,
): Promise<boolean> {
  const { path } = request;
  const [from, to] = [await resolveLayers(db, request.from), await resolveLayers(db, request.to)];
  if (!from || !to)
    throw new FirmstackError('not_ready', 'An import of the comparison is still being extracted. Try again soon.');
  for (const layers of [resolveNewerParts(from, to), from]) {
    // Overlaying a partial import on its release requires all entries. Without a partial import, only the entries that
    // can match `path` are kept in memory.
    const hasPartialImport = layers.some(({ partial }) => partial);
    const isNeeded = (entry: Entry) =>
      hasPartialImport || entry.path === '' || getBaseName(entry.path) === getBaseName(path);
    const parts = await Array.fromAsync(layers, (layer) => readPart(archive, layer, isNeeded));
    if (assembleRelease(parts).some((entry) => containsPath(entry.path, path))) return true;
  }
  return false;
}

async function readPart(
  archive: Archive,
  layer: ComparisonLayer,
  isNeeded: (entry: Entry) => boolean,
): Promise<ReleasePart> {
  const entries: Entry[] = [];
  for await (const entry of archive.readSnapshot(layer.snapshot)) if (isNeeded(entry)) entries.push(entry);
  return { id: layer.id, partial: layer.partial, entries };
}
