import type { Database } from '@firmstack/database';
import { FirmstackError, type RawImage } from '@firmstack/model';
import { lockSubscriptions } from '../analyses/profiles.ts';
import { type DiscoveredProgram, selectPrograms, toProgram } from '../analyses/programs.ts';
import { findEntries } from '../snapshots/entries.ts';
import { analyzeSelectedPrograms, lockImport, requeueImport } from './lifecycle.ts';
import { getExtractedSnapshot, getImport } from './records.ts';
import { findStage } from './stage-results.ts';

/** Analyzes the files at `paths`, as raw images if `raw` is given. Throws `bad_request` if one is not a program. */
export async function choosePrograms(db: Database, id: string, paths: string[], raw: RawImage | null): Promise<void> {
  const rows = await findEntries(db, await getExtractedSnapshot(db, id), paths);
  const entriesByPath = new Map(rows.map(({ path, record }) => [path, { path, ...record }]));
  const programs = [...new Set(paths)].map((path) => {
    const entry = entriesByPath.get(path);
    const program = entry && toProgram(entry, true, raw);
    if (program) return program;
    const reason = entry?.blake3
      ? 'is not an ELF, PE or Mach-O program; specify a language to load it as a raw image'
      : 'is not a file in this import';
    throw new FirmstackError('bad_request', `paths: ${JSON.stringify(path)} ${reason}.`);
  });
  await addSelectedPrograms(db, id, programs);
}

/** Selects `programs` for analysis. Throws `import_active` unless the import is extracted and not queued. */
function addSelectedPrograms(db: Database, id: string, programs: DiscoveredProgram[]): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    const importRow = await lockImport(trx, id);
    if (importRow.state === 'queued' || importRow.snapshot === null) {
      throw new FirmstackError('import_active', 'This import is being prepared. Choose programs once that has ended.');
    }
    await selectPrograms(trx, id, programs);
    // A retry that was cancelled or has failed may have deleted stages, which only a preparation can run again.
    const importRecord = await getImport(trx, id);
    const isPrepared =
      findStage(importRecord, 'extract') && (findStage(importRecord, 'media') || !importRow.options.media);
    if (isPrepared) await analyzeSelectedPrograms(trx, importRow);
    else await requeueImport(trx, importRow);
  });
}
