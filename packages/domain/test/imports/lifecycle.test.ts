import { randomUUID } from 'node:crypto';
import { addToNow } from '@firmstack/database';
import { describe, expect, test } from 'vitest';
import { cancelImport, failPreparation } from '../../src/imports/lifecycle.ts';
import { listImportWarnings } from '../../src/imports/status.ts';
import { findUpload, insertImports } from '../../src/imports/submissions.ts';
import { createSubmission, ImportHarness } from '../support/import-harness.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { claimSubjectTask, listSubjectTasks, TEST_ERROR, updateTask } from '../support/task-harness.ts';

const db = await openSharedDatabase();
const imports = new ImportHarness(db);
imports.registerUnrelatedImportsCheck();

describe('submission', () => {
  test('each upload becomes a queued import with one preparation task that has the scheduling key of its release', async () => {
    const submission = createSubmission({ fileCount: 2, options: { product: 'router', version: '1.0' } });
    expect(await insertImports(db, submission)).toEqual(submission.uploads);
    for (const { id } of submission.uploads) {
      expect(await imports.getState(id)).toBe('queued');
      expect(await listSubjectTasks(db, id)).toMatchObject([{ kind: 'preparation', release: '["router","1.0"]' }]);
    }
  });

  test("inserting the imports releases only their own request's queue reservations", async () => {
    const submission = createSubmission();
    const otherRequestId = randomUUID();
    const rows = [submission.requestId, otherRequestId].map((request_id) => ({ request_id, service_id: randomUUID() }));
    await db.insertInto('reservations').values(rows).execute();
    await insertImports(db, submission);
    expect(await db.selectFrom('reservations').select('request_id').execute()).toEqual([
      { request_id: otherRequestId },
    ]);
  });

  test('repeating a submission does not queue its completed import again', async () => {
    const submission = createSubmission();
    const [{ id }] = await insertImports(db, submission);
    await imports.finishPreparation(id);
    const expectedRows = await imports.dumpRows(id);
    expect(await insertImports(db, submission)).toEqual(submission.uploads);
    expect(await imports.dumpRows(id)).toEqual(expectedRows);
  });

  test('concurrent submissions with one idempotency key create one import, and both return it', async () => {
    const submissions = [1, 2].map(() => createSubmission({ idempotencyKey: 'key' }));
    const [firstUploads, secondUploads] = await Promise.all(
      submissions.map((submission) => insertImports(db, submission)),
    );
    expect(secondUploads).toEqual(firstUploads);
    const storedUploads = await Promise.all(submissions.map(({ uploads }) => findUpload(db, uploads[0].id)));
    expect(storedUploads.filter(Boolean)).toEqual(firstUploads);
  });
});

describe('end of a preparation', () => {
  test('an import without programs completes', async () => {
    const id = await imports.createPreparedImport();
    expect(await imports.getOverview(id)).toMatchObject({ state: 'completed', snapshot: expect.any(String) });
    expect(await listSubjectTasks(db, id)).toEqual([]);
  });

  test('only the selected programs get an analysis task', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd'], { analyze: ['httpd'] });
    expect(await imports.getState(id)).toBe('waiting_for_analysis');
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'waiting', sshd: 'skipped' });
    expect(await listSubjectTasks(db, await imports.getAnalysisId(id, 'httpd'))).toMatchObject([{ kind: 'analysis' }]);
  });

  test('an import whose programs are all skipped completes without analysis stages', async () => {
    const id = await imports.createPreparedImport(['httpd'], { analyze: 'none' });
    expect(await imports.getState(id)).toBe('completed');
    expect(await imports.listStageNames(id)).toEqual(['extract', 'retain']);
  });

  test('a failure stores the error and removes the task', async () => {
    const id = await imports.createFailedImport();
    expect(await imports.getOverview(id)).toMatchObject({ state: 'failed', error: TEST_ERROR });
    expect(await listSubjectTasks(db, id)).toEqual([]);
  });
});

describe.for([
  ['was claimed again', (id) => claimSubjectTask(db, id)],
  ['has an expired lease', (id) => updateTask(db, id, { lease_expires_at: addToNow(-1000) })],
  ['was cancelled', (id) => cancelImport(db, id)],
])('a claim on a task that %s', ([, invalidateClaim]) => {
  test('can neither finish nor fail the preparation', async () => {
    const id = await imports.submitImport();
    const claim = await claimSubjectTask(db, id);
    await invalidateClaim(id);
    const { state } = await imports.getOverview(id);
    await expect(imports.finishPreparation(id, ['httpd'], { claim })).rejects.toMatchObject({ code: 'not_owner' });
    await expect(failPreparation(db, claim, id, TEST_ERROR)).rejects.toMatchObject({ code: 'not_owner' });
    expect(await imports.getOverview(id)).toMatchObject({ state, snapshot: null, error: null });
    expect(await imports.listPrograms(id)).toEqual([]);
  });
});

describe('shared analyses', () => {
  test('one analysis task completes both imports that contain the same program', async () => {
    const firstId = await imports.createPreparedImport(['httpd']);
    const secondId = await imports.createPreparedImport(['httpd']);
    expect(await listSubjectTasks(db, await imports.getAnalysisId(secondId, 'httpd'))).toHaveLength(1);
    await imports.completeAnalysis(firstId, 'httpd');
    expect([await imports.getState(firstId), await imports.getState(secondId)]).toEqual(['completed', 'completed']);
  });

  test('an import reuses a completed analysis without a task', async () => {
    const analysisId = await imports.getAnalysisId(await imports.createCompletedImport(['httpd']), 'httpd');
    const id = await imports.createPreparedImport(['httpd']);
    expect(await imports.getState(id)).toBe('completed');
    expect(await imports.listPrograms(id)).toMatchObject([{ analysis_id: analysisId, reused: true }]);
    expect(await listSubjectTasks(db, analysisId)).toEqual([]);
  });
});

describe('finalization', () => {
  const listWarnings = async (id) => listImportWarnings(await imports.getOverview(id));

  test('an import completes only after its last analysis', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd']);
    await imports.completeAnalysis(id, 'httpd');
    expect(await imports.getState(id)).toBe('waiting_for_analysis');
    await imports.completeAnalysis(id, 'sshd');
    expect(await imports.getState(id)).toBe('completed');
    expect(await imports.listStageNames(id)).toEqual(['analyze', 'extract', 'index', 'retain']);
    expect(await listWarnings(id)).toEqual([]);
  });

  test('a failed analysis is a warning if another one completed', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd']);
    await imports.failAnalysis(id, 'httpd');
    await imports.completeAnalysis(id, 'sshd');
    expect(await imports.getOverview(id)).toMatchObject({ state: 'completed', error: null });
    expect(await listWarnings(id)).toEqual([{ ...TEST_ERROR, path: 'httpd' }]);
  });

  test('an import fails if all its analyses failed', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd']);
    await imports.failAnalysis(id, 'httpd');
    await imports.failAnalysis(id, 'sshd');
    expect(await imports.getOverview(id)).toMatchObject({ state: 'failed', error: TEST_ERROR });
    expect(await imports.listStageNames(id)).toEqual(['extract', 'retain']);
  });

  test('crashed analyzers and missing functions are warnings', async () => {
    const id = await imports.createPreparedImport(['httpd']);
    const analyzerFailures = [{ analyzer: 'Stack', error: 'NullPointerException' }];
    await imports.completeAnalysis(id, 'httpd', { gapCount: 3, analyzerFailures });
    expect(await listWarnings(id)).toEqual([
      { code: 'analyzer_failed', path: 'httpd', message: expect.stringContaining('"Stack"') },
      { code: 'functions_missing', path: 'httpd', message: expect.stringMatching(/^3 /) },
    ]);
  });
});

describe('cancellation', () => {
  test('a queued preparation task is removed', async () => {
    const id = await imports.submitImport();
    await cancelImport(db, id);
    expect(await imports.getState(id)).toBe('cancelled');
    expect(await listSubjectTasks(db, id)).toEqual([]);
  });

  test('a running preparation task is marked as cancelled and keeps its slot', async () => {
    const id = await imports.submitImport();
    await claimSubjectTask(db, id);
    await cancelImport(db, id);
    expect(await listSubjectTasks(db, id)).toMatchObject([{ state: 'running', cancelled: true }]);
  });

  test('only the analyses that no other import is waiting for are cancelled', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd']);
    const sharingImportId = await imports.createPreparedImport(['sshd']);
    await cancelImport(db, id);
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'cancelled', sshd: 'cancelled' });
    expect(await listSubjectTasks(db, await imports.getAnalysisId(id, 'httpd'))).toEqual([]);
    await imports.completeAnalysis(sharingImportId, 'sshd');
    expect([await imports.getState(id), await imports.getState(sharingImportId)]).toEqual(['cancelled', 'completed']);
  });

  test('a completed import is unchanged', async () => {
    const id = await imports.createCompletedImport(['httpd']);
    const expectedRows = await imports.dumpRows(id);
    await cancelImport(db, id);
    expect(await imports.dumpRows(id)).toEqual(expectedRows);
  });

  test('an unknown id is not found', async () => {
    await expect(cancelImport(db, randomUUID())).rejects.toMatchObject({ code: 'not_found' });
  });
});
