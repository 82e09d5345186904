import type { Database } from '@firmstack/database';
import { FirmstackError, type ImportOptions } from '@firmstack/model';
import { jsonArrayFrom } from 'kysely/helpers/postgres';
import type { StageResult } from './stage-results.ts';

export function selectImportsWithStages(db: Database) {
  return db
    .selectFrom('imports')
    .selectAll('imports')
    .select((eb) =>
      jsonArrayFrom(
        eb
          .selectFrom('stages')
          .select(['stages.name', 'output', 'stages.version', 'has_gaps', 'warnings'])
          .whereRef('stages.import_id', '=', 'imports.id'),
      )
        .$castTo<StageResult[]>()
        .as('stages'),
    );
}

export const createImportNotFoundError = (id: string) => new FirmstackError('not_found', `There is no import ${id}.`);

export function getImport(db: Database, id: string) {
  return selectImportsWithStages(db)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => createImportNotFoundError(id));
}

export type ImportRecord = Awaited<ReturnType<typeof getImport>>;

/** The record in an import's archive root, from which a rebuild restores the import. */
export interface SavedImport {
  id: string;
  name: string;
  blake3: string;
  size: number;
  options: ImportOptions;
  request_id: string;
  created_at: string;
  stages: StageResult[];
}

/** Throws `not_ready` for an import that is not extracted, so that it is not mistaken for one without files. */
export async function getExtractedSnapshot(db: Database, importId: string): Promise<string> {
  const { snapshot, name } = await getImport(db, importId);
  if (snapshot) return snapshot;
  throw new FirmstackError('not_ready', `${JSON.stringify(name)} is not extracted. See its state, then wait or retry.`);
}
