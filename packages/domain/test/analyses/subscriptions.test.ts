import { describe, expect, test } from 'vitest';
import { getAnalysis } from '../../src/analyses/analyses.ts';
import { listPrograms } from '../../src/analyses/programs.ts';
import { adoptProfile, subscribePrograms, unsubscribePrograms } from '../../src/analyses/subscriptions.ts';
import { resolveComparableAnalyses } from '../../src/analyses/upgrades.ts';
import { openComparisonFixture } from '../support/comparison-fixture.ts';
import { createProgram } from '../support/comparison-programs.ts';

const fixture = await openComparisonFixture();
const { db } = fixture;

async function addQueuedImport(program = createProgram()) {
  const importRow = await fixture.addImport({ files: { app: program }, analysis: 'queued' });
  return { ...importRow, analysisId: importRow.analysisIds.app };
}

const getProgram = async ({ id }) => (await listPrograms(db, id, { limit: 1 })).items[0];
const getImportState = async ({ id }) =>
  (await db.selectFrom('imports').select('state').where('id', '=', id).executeTakeFirstOrThrow()).state;
const countTasks = async (subject) =>
  (await db.selectFrom('tasks').select('id').where('subject', '=', subject).execute()).length;
const unsubscribeImport = ({ id }) => db.transaction().execute((trx) => unsubscribePrograms(trx, id));

const retryProgram = (importRow) =>
  db.transaction().execute(async (trx) => {
    await trx.updateTable('programs').set({ state: 'selected' }).where('import_id', '=', importRow.id).execute();
    await subscribePrograms(trx, importRow);
  });

describe('subscriptions', () => {
  test('two imports of one program share an analysis and its task', async () => {
    const program = createProgram();
    const [first, second] = [await addQueuedImport(program), await addQueuedImport(program)];
    expect(await getProgram(second)).toMatchObject({ analysis_id: first.analysisId, state: 'queued', reused: true });
    expect(await countTasks(first.analysisId)).toBe(1);
  });

  test('a finished analysis completes its subscribers and no other import', async () => {
    const program = createProgram();
    const imports = [await addQueuedImport(program), await addQueuedImport(program), await addQueuedImport()];
    await fixture.runAnalysis(imports[0].analysisId);
    expect(await Promise.all(imports.map(getImportState))).toEqual(['completed', 'completed', 'waiting_for_analysis']);
  });

  test('a failed analysis fails its subscribers and no other import', async () => {
    const [subscriber, unrelated] = [await addQueuedImport(), await addQueuedImport()];
    await fixture.failAnalysis(subscriber.analysisId);
    expect(await getProgram(subscriber)).toMatchObject({ state: 'failed', error: { code: 'unloadable' } });
    expect(await getProgram(unrelated)).toMatchObject({ state: 'queued', error: null });
  });

  test('a new import reuses a finished analysis without a task, even if it has gaps', async () => {
    const program = createProgram();
    const { analysisId } = await addQueuedImport(program);
    await fixture.runAnalysis(analysisId, { gapCount: 1 });
    expect(await getProgram(await addQueuedImport(program))).toMatchObject({ state: 'completed', reused: true });
    expect(await countTasks(analysisId)).toBe(0);
  });

  test('a retry runs an analysis with gaps again, and keeps the previous result if that fails', async () => {
    const importRow = await addQueuedImport();
    await fixture.runAnalysis(importRow.analysisId, { gapCount: 1 });
    await retryProgram(importRow);
    expect(await countTasks(importRow.analysisId)).toBe(1);
    await fixture.failAnalysis(importRow.analysisId);
    expect(await getProgram(importRow)).toMatchObject({ state: 'completed', gap_count: 1 });
  });

  test('unsubscribing returns an analysis only when its last subscriber leaves', async () => {
    const program = createProgram();
    const [first, second] = [await addQueuedImport(program), await addQueuedImport(program)];
    expect(await unsubscribeImport(first)).toEqual([]);
    expect(await getProgram(second)).toMatchObject({ state: 'queued' });
    expect(await unsubscribeImport(second)).toEqual([first.analysisId]);
  });

  test("a queued analysis adopts its consumer's newer profile", async () => {
    const { analysisId } = await addQueuedImport();
    const profile = await fixture.registerNewProfile();
    expect(await adoptProfile(db, await fixture.claimTask(analysisId), analysisId, profile)).toBe(true);
    expect((await getAnalysis(db, analysisId)).profile).toBe(profile);
  });

  test('the subscribers of a queued analysis move to an existing analysis with the newer profile', async () => {
    const program = createProgram();
    const importRow = await addQueuedImport(program);
    const profile = await fixture.registerNewProfile();
    const currentId = await fixture.addAnalysis(program);
    expect(await adoptProfile(db, await fixture.claimTask(importRow.analysisId), importRow.analysisId, profile)).toBe(
      false,
    );
    expect(await getProgram(importRow)).toMatchObject({ analysis_id: currentId, state: 'completed' });
  });
});

describe('upgrades', () => {
  /** Adds two finished analyses with different profiles, and requests their comparison. */
  async function startUpgrade() {
    const program = createProgram();
    const [outdated, unrelated] = [await addQueuedImport(program), await addQueuedImport()];
    for (const { analysisId } of [outdated, unrelated]) await fixture.runAnalysis(analysisId);
    await fixture.registerNewProfile();
    const currentId = await fixture.addAnalysis(createProgram());
    const analyses = [await getAnalysis(db, outdated.analysisId), await getAnalysis(db, currentId)];
    const resolveAnalyses = (retry = false) => resolveComparableAnalyses(db, ...analyses, retry);
    expect(await resolveAnalyses()).toEqual({ state: 'pending' });
    const { new_id: upgradeId } = await db
      .selectFrom('analysis_upgrades')
      .select('new_id')
      .where('old_id', '=', outdated.analysisId)
      .executeTakeFirstOrThrow();
    return { program, outdated, unrelated, currentId, upgradeId, resolveAnalyses };
  }

  test('an import keeps its analysis until the upgrade finishes', async () => {
    const { outdated, unrelated, currentId, upgradeId, resolveAnalyses } = await startUpgrade();
    expect(await getProgram(outdated)).toMatchObject({ analysis_id: outdated.analysisId, state: 'completed' });
    await fixture.runAnalysis(upgradeId);
    expect(await getProgram(outdated)).toMatchObject({ analysis_id: upgradeId, state: 'completed' });
    expect(await getProgram(unrelated)).toMatchObject({ analysis_id: unrelated.analysisId });
    expect(await resolveAnalyses()).toMatchObject({ state: 'ready', pair: [{ id: upgradeId }, { id: currentId }] });
  });

  test('a failed upgrade keeps the old analysis, and is queued again only on retry', async () => {
    const { outdated, upgradeId, resolveAnalyses } = await startUpgrade();
    await fixture.failAnalysis(upgradeId);
    expect(await getProgram(outdated)).toMatchObject({ analysis_id: outdated.analysisId, state: 'completed' });
    expect(await resolveAnalyses()).toMatchObject({ state: 'failed', error: { code: 'unloadable' } });
    expect(await countTasks(upgradeId)).toBe(0);
    expect(await resolveAnalyses(true)).toEqual({ state: 'pending' });
    expect(await countTasks(upgradeId)).toBe(1);
  });

  test('unsubscribing does not return an analysis that an upgrade waits for', async () => {
    const { program, upgradeId } = await startUpgrade();
    const subscriber = await addQueuedImport(program);
    expect(subscriber.analysisId).toBe(upgradeId);
    expect(await unsubscribeImport(subscriber)).toEqual([]);
  });

  test('two analyses with the same outdated profile are comparable without an upgrade', async () => {
    const ids = [await fixture.addAnalysis(createProgram()), await fixture.addAnalysis(createProgram())];
    await fixture.registerNewProfile();
    const pair = await Promise.all(ids.map((id) => getAnalysis(db, id)));
    expect(await resolveComparableAnalyses(db, ...pair)).toEqual({ state: 'ready', pair });
  });
});
