import { type Database, now } from '@firmstack/database';
import type { Stage, Warning } from '@firmstack/model';

/** A completed stage of an import. Root records store it as it is, so its keys are part of the archive format. */
export interface StageResult {
  name: Stage;
  /** The original's hash for `retain`, and a snapshot's hash for `extract` and `media`. */
  output: string | null;
  /** For `extract`, the extractor's version. */
  version?: number | null;
  /** Whether part of the input could not be read or decoded. If so, `retry` runs the stage again. */
  has_gaps: boolean;
  warnings: Warning[];
}

/** The limit per stage. Dropping further warnings loses only their messages, because each entry keeps its status. */
const MAX_WARNINGS = 1000;

export function limitWarnings(warnings: Warning[]): Warning[] {
  if (warnings.length <= MAX_WARNINGS) return warnings;
  const message = `${warnings.length - MAX_WARNINGS + 1} more warnings are not listed. Each entry shows its own status.`;
  return [...warnings.slice(0, MAX_WARNINGS - 1), { code: 'more_warnings', path: '', message }];
}

export async function saveStages(trx: Database, importId: string, stages: StageResult[]): Promise<void> {
  await trx
    .insertInto('stages')
    .values(stages.map((stage) => ({ ...stage, import_id: importId, warnings: JSON.stringify(stage.warnings) })))
    .onConflict((conflict) =>
      conflict.columns(['import_id', 'name']).doUpdateSet((eb) => ({
        output: eb.ref('excluded.output'),
        version: eb.ref('excluded.version'),
        has_gaps: eb.ref('excluded.has_gaps'),
        warnings: eb.ref('excluded.warnings'),
        finished_at: now,
      })),
    )
    .execute();
}

export function findStage({ stages }: { stages: StageResult[] }, name: Stage): StageResult | undefined {
  return stages.find((stage) => stage.name === name);
}

/** Whether the import's original is stored in the archive. Until then, its only copy is in the spool. */
export const isRetained = (importRecord: { stages: StageResult[] }) => findStage(importRecord, 'retain') !== undefined;
