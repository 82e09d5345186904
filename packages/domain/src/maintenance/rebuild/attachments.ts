import { type Transaction, toAnyOperand, toRecordset } from '@firmstack/database';
import type { Entry, RawImage } from '@firmstack/model';
import { sql } from 'kysely';
import { lockSubscriptions } from '../../analyses/profiles.ts';
import type { DiscoveredProgram } from '../../analyses/programs.ts';
import { finalizeImport } from '../../imports/finalization.ts';

/** An analysis that has a result. */
export interface ArchivedAnalysis {
  id: string;
  program: string;
  raw: RawImage | null;
  committedAtMs: number;
}

/** A file of an import whose bytes have an analysis. */
export interface AnalyzedFile {
  importId: string;
  importedAtMs: number;
  entry: Entry & { blake3: string };
  /** The raw image settings of the import's options, if they apply to this file. */
  raw: RawImage | null;
  /** The analysis that the file's program has completed with. */
  analysisId: string | null;
}

/** A subscription that a rebuild restores: a program of an import, and the archived analysis that it uses. */
export interface Attachment extends DiscoveredProgram {
  import_id: string;
  analysis_id: string;
}

/** Returns the analyses that have a root and an indexed result, newest first. */
export async function listArchivedAnalyses(trx: Transaction): Promise<ArchivedAnalysis[]> {
  const { rows } = await sql<ArchivedAnalysis>`
    select analyses.id, program, raw, (version / 1000.0)::float8 as "committedAtMs"
    from analyses join archive_roots on (kind, archive_roots.id) = ('analysis', analyses.id::text)
    where inventory_id is not null order by version desc`.execute(trx);
  return rows;
}

/** Returns the files that have an analysis result, newest import first, except those that are waiting for an analysis. */
export async function listAnalyzedFiles(trx: Transaction): Promise<AnalyzedFile[]> {
  const { rows } = await sql<AnalyzedFile>`
    select imports.id as "importId", (extract(epoch from imports.created_at) * 1000)::float8 as "importedAtMs",
      record::jsonb || jsonb_build_object('path', entries.path) as entry,
      case when entries.path = '' then options->'raw' end as raw,
      case when programs.state = 'completed' then analysis_id end as "analysisId"
    from imports
    join stages on (stages.import_id, stages.name) = (imports.id, 'extract')
    join snapshots on snapshots.blake3 = stages.output
    join entries on snapshot_id = snapshots.id
    left join programs on (programs.import_id, md5(programs.path)) = (imports.id, md5(entries.path))
    where record->>'blake3' in (select program from analyses where inventory_id is not null)
      and programs.state is distinct from 'waiting'
    order by imports.created_at desc, ordinal`.execute(trx);
  return rows;
}

const ATTACHMENT_COLUMNS = `import_id uuid, analysis_id uuid, path text, blake3 text, size bigint, format text, architecture text,
  raw jsonb, stock boolean`;

/** Completes each program with its analysis, and updates the stages of the imports that had already completed. */
export async function attachAnalyses(trx: Transaction, attachments: Attachment[]): Promise<void> {
  await lockSubscriptions(trx);
  await sql`
    insert into programs (import_id, analysis_id, path, blake3, size, format, architecture, raw, stock, state)
    select import_id, analysis_id, path, blake3, size, format, architecture, coalesce(raw, 'null'), stock, 'completed'
    from ${toRecordset(attachments, ATTACHMENT_COLUMNS)}
    on conflict (import_id, md5(path)) do update
    set (analysis_id, blake3, size, format, architecture, raw, state, error) = (excluded.analysis_id, excluded.blake3,
      excluded.size, excluded.format, excluded.architecture, excluded.raw, 'completed', null)`.execute(trx);
  const completedImports = await trx
    .selectFrom('imports')
    .select('id')
    .where('id', '=', toAnyOperand([...new Set(attachments.map(({ import_id }) => import_id))]))
    .where('state', '=', 'completed')
    .execute();
  for (const { id } of completedImports) await finalizeImport(trx, id);
}
