import { compareReleases, type ReleaseEntry, type ReleasePart } from '@firmstack/compare';
import type { ComparisonLayer, ComparisonSides, ImportedEntry } from '@firmstack/database';
import type { ProgramKind } from '@firmstack/model';
import { type FileResults, finishFileComparison } from '../file-changes.ts';
import type { ComparisonContext } from './stores.ts';

export async function compareTrees(
  { archive, claim, db, reportProgress }: ComparisonContext,
  id: string,
  sides: ComparisonSides,
): Promise<void> {
  async function readLayerEntries({ id, partial, snapshot, raw }: ComparisonLayer): Promise<ReleasePart> {
    const rawPrograms = new Map(raw.map(({ path, architecture }) => [path, { architecture } as ProgramKind]));
    const entries = await Array.fromAsync(archive.readSnapshot(snapshot), (entry) =>
      rawPrograms.has(entry.path) ? { ...entry, program: rawPrograms.get(entry.path) } : entry,
    );
    return { id, partial, entries };
  }

  reportProgress({ phase: 'comparing', done: 0, total: null });
  const { changes, counts, programs } = compareReleases(
    await Array.fromAsync(sides.from, readLayerEntries),
    await Array.fromAsync(sides.to, readLayerEntries),
  );
  const programOrdinals = new Map<ReleaseEntry | null, number>();
  for (const [index, { change, from, to }] of programs.entries()) {
    if (change !== 'unchanged') programOrdinals.set(from, index + 1).set(to, index + 1);
  }
  programOrdinals.delete(null);

  const results: FileResults = {
    counts,
    changes: changes.map(({ path, change, differences, from, to, gap = null }) => ({
      path,
      change,
      program_ordinal: programOrdinals.get(to) ?? programOrdinals.get(from) ?? null,
      record: { differences, gap, from: toImportedEntry(from, sides.from), to: toImportedEntry(to, sides.to) },
    })),
    programs: programs.map(({ change, from, to }) => ({
      change,
      from_path: from?.path ?? null,
      from_import: from?.origin?.id ?? null,
      from_source: from?.origin?.path ?? null,
      from_blake3: from?.blake3 ?? null,
      to_path: to?.path ?? null,
      to_import: to?.origin?.id ?? null,
      to_source: to?.origin?.path ?? null,
      to_blake3: to?.blake3 ?? null,
    })),
  };
  await finishFileComparison(db, claim, id, results);
}

function toImportedEntry(releaseEntry: ReleaseEntry | null, layers: ComparisonLayer[]): ImportedEntry | null {
  if (!releaseEntry) return null;
  const { origin, ...entry } = releaseEntry;
  return { ...entry, path: origin?.path ?? entry.path, importId: origin?.id ?? layers.at(-1)?.id ?? '' };
}
