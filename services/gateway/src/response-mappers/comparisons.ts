import type { FileChange, FunctionPair, ProgramChange } from '@firmstack/api';
import type { FileChangeRecord, ImportedEntry } from '@firmstack/database';
import { isUpgrading, type NamedPair, type PairedProgram, type ProgramPair } from '@firmstack/domain/comparisons';
import { toFunctionSummary } from './analyses.ts';
import { toFileEntry } from './entries.ts';

const toImportedEntry = (entry: ImportedEntry | null) => entry && { ...toFileEntry(entry), import_id: entry.importId };

function toProgramSide(side: PairedProgram | null): ProgramChange['from'] {
  if (!side) return null;
  const { import_id, source: path, blake3, state, analysis } = side;
  return {
    import_id,
    path,
    blake3,
    state,
    analysis_id: analysis?.id ?? null,
    failed_analyzers: analysis?.failed_analyzers ?? [],
  };
}

export function toProgramChange(pair: ProgramPair): ProgramChange {
  const { change, from, to, state, counts, error } = pair;
  return {
    path: (to ?? from)?.path ?? '',
    change: change as ProgramChange['change'],
    from: toProgramSide(from),
    to: toProgramSide(to),
    state,
    upgrading: isUpgrading(pair),
    functions: counts,
    error,
  };
}

export function toFileChange(
  row: Pick<FileChange, 'path' | 'change'> & { record: FileChangeRecord; program: ProgramPair | null },
): FileChange {
  const { path, change, record, program } = row;
  return {
    path,
    change,
    ...record,
    from: toImportedEntry(record.from),
    to: toImportedEntry(record.to),
    program: program && toProgramChange(program),
  };
}

export function toFunctionPair(pair: NamedPair): FunctionPair {
  return { ...pair, from: pair.from && toFunctionSummary(pair.from), to: pair.to && toFunctionSummary(pair.to) };
}
