import { now } from '@firmstack/database';
import { describe, expect, test } from 'vitest';
import { cancelImport } from '../../src/imports/lifecycle.ts';
import { listImports } from '../../src/imports/overview.ts';
import { getImportError, getImportProgress, listStageStatuses } from '../../src/imports/status.ts';
import { ImportHarness } from '../support/import-harness.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { claimSubjectTask, TEST_ERROR, updateTask } from '../support/task-harness.ts';

const db = await openSharedDatabase();
const imports = new ImportHarness(db);

const saveProgress = (subject, progress) =>
  updateTask(db, subject, { progress: JSON.stringify(progress), progress_at: now });

describe('stage states', () => {
  /** Returns the states of retain, extract, media, analyze and index. */
  const listStates = async (id) => listStageStatuses(await imports.getOverview(id)).map(({ state }) => state);

  test('a queued import has pending stages, except those that its options exclude', async () => {
    const id = await imports.submitImport({ analyze: 'none' });
    expect(await listStates(id)).toEqual(['pending', 'pending', 'skipped', 'skipped', 'skipped']);
  });

  test('retain and extract run together', async () => {
    const id = await imports.submitImport({ media: true });
    await claimSubjectTask(db, id);
    expect(await listStates(id)).toEqual(['running', 'running', 'pending', 'pending', 'pending']);
  });

  test('the media stage runs after the extract stage has completed', async () => {
    const id = await imports.submitImport({ media: true });
    await claimSubjectTask(db, id);
    await imports.saveExtraction(id, []);
    expect(await listStates(id)).toEqual(['completed', 'completed', 'running', 'pending', 'pending']);
  });

  test('a completed import without programs has skipped analysis stages', async () => {
    const id = await imports.createCompletedImport();
    expect(await listStates(id)).toEqual(['completed', 'completed', 'skipped', 'skipped', 'skipped']);
  });

  test('a failure marks the current stages as failed', async () => {
    const id = await imports.createFailedImport();
    expect(await listStates(id)).toEqual(['failed', 'failed', 'skipped', 'pending', 'pending']);
  });

  test('a cancellation marks the current stage as cancelled', async () => {
    const id = await imports.createPreparedImport(['httpd']);
    await cancelImport(db, id);
    expect(await listStates(id)).toEqual(['completed', 'completed', 'skipped', 'cancelled', 'pending']);
  });
});

describe('progress', () => {
  const getProgress = async (id) => getImportProgress(await imports.getOverview(id));

  test("a preparation's progress is that of its own task", async () => {
    const [id, queuedId] = [await imports.submitImport(), await imports.submitImport()];
    await claimSubjectTask(db, id);
    expect(await getProgress(id)).toMatchObject({ phase: 'starting', done: 0, total: null });
    await saveProgress(id, { phase: 'indexing', done: 3, total: 8 });
    expect(await getProgress(id)).toMatchObject({ phase: 'indexing', done: 3, total: 8 });
    expect(await getProgress(queuedId)).toMatchObject({ phase: 'queued', done: 0, total: null });
  });

  test("analysis progress adds the functions of the import's completed and running analyses", async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd']);
    const otherId = await imports.createPreparedImport(['telnetd']);
    await imports.completeAnalysis(id, 'httpd');
    for (const analysisId of [
      await imports.getAnalysisId(id, 'sshd'),
      await imports.getAnalysisId(otherId, 'telnetd'),
    ]) {
      await claimSubjectTask(db, analysisId);
      await saveProgress(analysisId, { phase: 'decompiling', done: 0, total: null, functions: { done: 4, total: 20 } });
    }
    expect(await getProgress(id)).toMatchObject({ phase: 'decompiling', done: 14, total: 30 });
  });
});

test('the error of a queued import is the last error of its task', async () => {
  const [id, otherId] = [await imports.submitImport(), await imports.submitImport()];
  await updateTask(db, id, { last_error: JSON.stringify(TEST_ERROR) });
  expect(getImportError(await imports.getOverview(id))).toEqual(TEST_ERROR);
  expect(getImportError(await imports.getOverview(otherId))).toBeNull();
});

test('the state filter distinguishes imports with a running task from waiting ones', async () => {
  const idsByState = {
    queued: await imports.submitImport(),
    preparing: await imports.submitImport(),
    waiting_for_analysis: await imports.createPreparedImport(['httpd']),
    analyzing: await imports.createPreparedImport(['sshd']),
  };
  await claimSubjectTask(db, idsByState.preparing);
  await claimSubjectTask(db, await imports.getAnalysisId(idsByState.analyzing, 'sshd'));
  for (const [state, id] of Object.entries(idsByState)) {
    expect((await listImports(db, { state: [state], limit: 10 })).items).toMatchObject([{ id, current_state: state }]);
  }
});
