import { type Database, now, type Transaction, toAnyOperand } from '@firmstack/database';
import { EXTRACTOR_VERSION, type Problem, toStorableText } from '@firmstack/model';
import { type Claim, enqueueTasks, finishTask } from '@firmstack/queue';
import { sql } from 'kysely';
import { lockSubscriptions } from '../analyses/profiles.ts';
import { type DiscoveredProgram, replaceProgramsKeepingAnalyses } from '../analyses/programs.ts';
import { analyzeSelectedPrograms, lockImport } from './lifecycle.ts';
import { UPGRADES_SCHEDULING_KEY } from './scheduling.ts';

// An extraction upgrade extracts an import's original again if its tree is from an older extractor. The import keeps
// its state and its old tree until the new tree is indexed, and permanently if the upgrade fails.

/** The priorities of upgrade tasks. Preparations of uploads have priority 0. */
const UPGRADE_PRIORITY = { background: -1, awaited: 1 };

const hasCurrentTree = sql<boolean>`exists (
  select from stages
  where import_id = imports.id and name = 'extract' and stages.version = ${EXTRACTOR_VERSION} and output = snapshot)`;

const hasFailedUpgrade = sql<boolean>`coalesce((upgrade_error ->> 'version')::integer = ${EXTRACTOR_VERSION}, false)`;

function selectOutdatedImports(db: Database, ids?: string[]) {
  return db
    .selectFrom('imports')
    .where('snapshot', 'is not', null)
    .where((eb) => eb.not(hasCurrentTree))
    .$if(ids !== undefined, (query) => query.where('id', '=', toAnyOperand(ids ?? [])));
}

/** Returns those of `ids` whose tree is from an older extractor. `error` is set if the upgrade has failed. */
export function listOutdatedImports(db: Database, ids: string[]) {
  return selectOutdatedImports(db, ids)
    .select(['id', 'name', sql<Problem | null>`case when ${hasFailedUpgrade} then upgrade_error end`.as('error')])
    .orderBy('serial')
    .execute();
}

/**
 * Queues upgrades of outdated trees: of all imports with a lower priority than uploads, or, if `awaitedIds` is set, of
 * those imports with a higher priority than uploads.
 */
export function requestExtractionUpgrades(db: Database, awaitedIds?: string[]): Promise<void> {
  const priority = awaitedIds ? UPGRADE_PRIORITY.awaited : UPGRADE_PRIORITY.background;
  return db.transaction().execute(async (trx) => {
    // A subject has at most one task. Without the row lock, an upgrade could displace a concurrent retry's preparation.
    const imports = await selectOutdatedImports(trx, awaitedIds)
      .select(['id', 'size'])
      .where('state', '<>', 'queued')
      .where((eb) => eb.not(hasFailedUpgrade))
      .where(sql<boolean>`not exists (
        select from tasks where subject = imports.id and not cancelled and (priority >= ${priority} or state <> 'queued'))`)
      .orderBy('serial', 'desc')
      .limit(1000)
      .forShare()
      .skipLocked()
      .execute();
    if (imports.length === 0) return;
    const commonTaskFields = {
      kind: 'extraction_upgrade',
      lane: 'preparation',
      release: UPGRADES_SCHEDULING_KEY,
      priority,
    } as const;
    await enqueueTasks(
      trx,
      imports.map(({ id, size }) => ({ ...commonTaskFields, subject: id, size_bytes: size })),
    );
    await trx
      .updateTable('tasks')
      .set({ priority })
      .where('subject', '=', toAnyOperand(imports.map(({ id }) => id)))
      .execute();
  });
}

/**
 * Returns the imports among `ids` whose upgrade has failed. If any upgrade is still pending, raises its priority above
 * that of uploads and returns undefined.
 */
export async function requestCurrentTrees(db: Database, ids: string[]) {
  const outdatedImports = await listOutdatedImports(db, ids);
  const awaitedIds = outdatedImports.filter(({ error }) => !error).map(({ id }) => id);
  if (awaitedIds.length === 0)
    return outdatedImports.flatMap(({ id, name, error }) => (error ? { id, name, error } : []));
  await requestExtractionUpgrades(db, awaitedIds);
  return undefined;
}

/** Replaces the import's tree and programs. Programs that only the new tree has are selected by the import's options. */
export function finishExtractionUpgrade(
  db: Database,
  claim: Claim,
  id: string,
  snapshot: string,
  programs: DiscoveredProgram[],
) {
  return db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    const importRow = await lockImport(trx, id);
    await trx
      .updateTable('imports')
      .set({ snapshot, upgrade_error: null, changed_at: now })
      .where('id', '=', id)
      .execute();
    await finishTask(trx, claim);
    await replaceProgramsKeepingAnalyses(trx, id, programs);
    if (importRow.state === 'failed' || importRow.state === 'cancelled') await cancelSelectedPrograms(trx, id);
    else await analyzeSelectedPrograms(trx, importRow);
  });
}

async function cancelSelectedPrograms(trx: Transaction, importId: string): Promise<void> {
  await trx
    .updateTable('programs')
    .set({ state: 'cancelled' })
    .where('import_id', '=', importId)
    .where('state', '=', 'selected')
    .execute();
}

export function failExtractionUpgrade(db: Database, claim: Claim, id: string, error: Problem): Promise<void> {
  const message = toStorableText(
    `Its files were listed by an older extractor, and extracting them again failed: ${error.message} ` +
      'Fix the cause, then re-extract the import.',
  );
  const upgradeError = JSON.stringify({ code: 'outdated_extraction', message, version: EXTRACTOR_VERSION });
  return db.transaction().execute(async (trx) => {
    await trx
      .updateTable('imports')
      .set({ upgrade_error: upgradeError, changed_at: now })
      .where('id', '=', id)
      .execute();
    await finishTask(trx, claim, error);
  });
}
