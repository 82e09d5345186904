import { hashBlake3 } from '@firmstack/model';
import { expect, test } from 'vitest';
import {
  cancelJob,
  completeJob,
  failJob,
  findJobOutput,
  getJob,
  listJobFiles,
  listJobs,
  submitAutomaticJob,
} from '../../src/jobs/jobs.ts';
import { retryJob, submitJob } from '../../src/jobs/submission.ts';
import { ImportHarness } from '../support/import-harness.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { claimSubjectTask, createServiceStub, listSubjectTasks, TEST_ERROR } from '../support/task-harness.ts';

const JOB_RESULT = { profile: 'profile-1', output: hashBlake3('output'), reused: false };

const db = await openSharedDatabase();
const service = createServiceStub(db, { tools: { scan: { lane: 'analysis' }, unrelated: { lane: 'preparation' } } });
const imports = new ImportHarness(db);
imports.registerUnrelatedImportsCheck(async () => {
  const id = await imports.createCompletedImport(['unrelated']);
  await submitJob(service, { tool: 'unrelated', input: id, priority: 0 });
  return [id];
});

const submitScan = (input, priority = 0) => submitJob(service, { tool: 'scan', input, priority });
const createQueuedJob = async () => submitScan(await imports.createCompletedImport());
const getJobState = async (id) => (await getJob(db, id)).current_state;
const completeClaimedJob = (id, claim) => db.transaction().execute((trx) => completeJob(trx, claim, id, JOB_RESULT));

async function createCompletedJob() {
  const id = await createQueuedJob();
  await completeClaimedJob(id, await claimSubjectTask(db, id));
  return id;
}

test("a job on an import takes its snapshot as input, and is queued in the tool's lane with its priority", async () => {
  const importId = await imports.createCompletedImport();
  const id = await submitScan(importId, 5);
  const { snapshot } = await imports.getOverview(importId);
  expect(await getJob(db, id)).toMatchObject({ input: snapshot, import_id: importId, current_state: 'queued' });
  expect(await listSubjectTasks(db, id)).toMatchObject([{ kind: 'job', lane: 'analysis', priority: 5 }]);
});

test("a job on another job's output belongs to the same import", async () => {
  const { import_id } = await getJob(db, await createCompletedJob());
  expect(await getJob(db, await submitScan(JOB_RESULT.output))).toMatchObject({ input: JOB_RESULT.output, import_id });
});

test.for(['missing', 'constructor'])('the tool name %s is unknown', async (tool) => {
  const request = { tool, input: await imports.createCompletedImport(), priority: 0 };
  await expect(submitJob(service, request)).rejects.toMatchObject({ code: 'unknown_tool' });
});

test('an import that is not extracted is not a valid input', async () => {
  await expect(submitScan(await imports.submitImport())).rejects.toMatchObject({ code: 'not_ready' });
});

test("an original's hash is not a valid input", async () => {
  const { blake3 } = await imports.getOverview(await imports.createCompletedImport());
  await expect(submitScan(blake3)).rejects.toMatchObject({ code: 'not_found' });
});

test('an automatic job is inserted once per import and snapshot', async () => {
  const import_id = await imports.createCompletedImport();
  for (const input of ['first', 'first', 'second']) {
    await submitAutomaticJob(db, { tool: 'scan', input, import_id }, 'analysis');
  }
  const jobs = await db
    .selectFrom('jobs')
    .select('input')
    .where('import_id', '=', import_id)
    .orderBy('serial')
    .execute();
  expect(jobs).toEqual([{ input: 'first' }, { input: 'second' }]);
});

test('a job is listed as running while its task is running', async () => {
  const id = await createQueuedJob();
  await claimSubjectTask(db, id);
  expect((await listJobs(db, { state: ['running'], limit: 10 })).items).toMatchObject([{ id }]);
});

test('an output is reused only for the same input, tool and profile', async () => {
  const { input } = await getJob(db, await createCompletedJob());
  expect(await findJobOutput(db, input, 'scan', JOB_RESULT.profile)).toBe(JOB_RESULT.output);
  expect(await findJobOutput(db, 'other', 'scan', JOB_RESULT.profile)).toBeUndefined();
  expect(await findJobOutput(db, input, 'other', JOB_RESULT.profile)).toBeUndefined();
  expect(await findJobOutput(db, input, 'scan', 'other')).toBeUndefined();
});

test('the files of a job without output are not ready', async () => {
  await expect(listJobFiles(db, await createQueuedJob(), { limit: 10 })).rejects.toMatchObject({ code: 'not_ready' });
});

test('a running job that was cancelled can neither complete nor fail', async () => {
  const id = await createQueuedJob();
  const claim = await claimSubjectTask(db, id);
  await cancelJob(db, id);
  await expect(completeClaimedJob(id, claim)).rejects.toMatchObject({ code: 'not_owner' });
  await expect(failJob(db, claim, id, TEST_ERROR)).rejects.toMatchObject({ code: 'not_owner' });
  expect(await getJob(db, id)).toMatchObject({ current_state: 'cancelled', output: null, error: null });
});

test('cancelling a completed job changes nothing', async () => {
  const id = await createCompletedJob();
  await cancelJob(db, id);
  expect(await getJobState(id)).toBe('completed');
});

test.for([
  ['failed', async (id) => failJob(db, await claimSubjectTask(db, id), id, TEST_ERROR)],
  ['cancelled', (id) => cancelJob(db, id)],
])('a %s job is queued again by a retry', async ([state, endJob]) => {
  const id = await createQueuedJob();
  await endJob(id);
  expect(await getJobState(id)).toBe(state);
  await retryJob(service, id);
  expect(await getJob(db, id)).toMatchObject({ current_state: 'queued', error: null });
  expect(await listSubjectTasks(db, id)).toMatchObject([{ state: 'queued' }]);
});

test('a queued or completed job cannot be retried', async () => {
  for (const id of [await createQueuedJob(), await createCompletedJob()]) {
    await expect(retryJob(service, id)).rejects.toMatchObject({ code: 'not_retryable' });
  }
});
