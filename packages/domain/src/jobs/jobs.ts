import { type Database, now, type PageRequest, serializeProblem, type Transaction, toPage } from '@firmstack/database';
import { FirmstackError, type JobState, type Lane, type Problem } from '@firmstack/model';
import { type Claim, cancelTasks, enqueueTasks, finishTask } from '@firmstack/queue';
import { sql } from 'kysely';
import { type EntryFilter, listEntries } from '../snapshots/entries.ts';

export interface NewJob {
  tool: string;
  input: string;
  import_id: string | null;
  priority: number;
  automatic: boolean;
}

const createJobNotFoundError = (id: string) => new FirmstackError('not_found', `There is no job ${id}.`);

function enqueueJob(trx: Transaction, job: NewJob & { id: string }, lane: Lane): Promise<void> {
  const { id, tool, input, priority } = job;
  const task = { subject: id, lane, priority, release: job.import_id ?? input, exclusive_key: `${tool} ${input}` };
  return enqueueTasks(trx, [{ kind: 'job', ...task }]);
}

export async function insertJob(trx: Transaction, job: NewJob, lane: Lane): Promise<string> {
  const { id } = await trx.insertInto('jobs').values(job).returning('id').executeTakeFirstOrThrow();
  await enqueueJob(trx, { ...job, id }, lane);
  return id;
}

/** Inserts the job at most once per tool, import and snapshot, even if the import is retried. */
export async function submitAutomaticJob(trx: Transaction, job: Omit<NewJob, 'priority' | 'automatic'>, lane: Lane) {
  const matchingJobs = trx
    .selectFrom('jobs')
    .select('id')
    .where((eb) => eb.and({ ...job, automatic: true }));
  if (!(await matchingJobs.executeTakeFirst())) await insertJob(trx, { ...job, priority: 0, automatic: true }, lane);
}

function selectJobs(db: Database) {
  const state = sql<JobState>`case when tasks.state = 'running' then 'running' else jobs.state end`;
  const jobs = db
    .selectFrom('jobs')
    .leftJoin('tasks', (join) => join.onRef('subject', '=', 'jobs.id').on(sql<boolean>`not cancelled`))
    .selectAll('jobs')
    .select([state.as('current_state'), 'progress', 'progress_at']);
  return db.selectFrom(jobs.as('jobs')).selectAll();
}

export function getJob(db: Database, id: string) {
  return selectJobs(db)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => createJobNotFoundError(id));
}

export type JobRecord = Awaited<ReturnType<typeof getJob>>;

/** Returns a page of the jobs that match `filter`, newest first. */
export async function listJobs(db: Database, filter: PageRequest & { state?: JobState[] | undefined }) {
  const rows = await selectJobs(db)
    .$if(filter.state !== undefined, (query) => query.where('current_state', 'in', filter.state ?? []))
    .where('serial', '<', filter.cursor ?? Number.MAX_SAFE_INTEGER)
    .orderBy('serial', 'desc')
    .limit(filter.limit + 1)
    .execute();
  return toPage(rows, filter, ({ serial }) => serial);
}

/** Returns the output of a completed job with the same input, tool and `profile` (the hash of the tool's settings). */
export async function findJobOutput(db: Database, input: string, tool: string, profile: string) {
  const matchingJobs = db
    .selectFrom('jobs')
    .select('output')
    .where((eb) => eb.and({ input, tool, profile, state: 'completed' }));
  return (await matchingJobs.limit(1).executeTakeFirst())?.output ?? undefined;
}

export async function completeJob(
  trx: Transaction,
  claim: Claim,
  id: string,
  result: { profile: string; output: string; reused: boolean },
): Promise<void> {
  await trx
    .updateTable('jobs')
    .set({ ...result, state: 'completed', changed_at: now })
    .where('id', '=', id)
    .execute();
  await finishTask(trx, claim);
}

export function failJob(db: Database, claim: Claim, id: string, error: Problem): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const changes = { state: 'failed', error: serializeProblem(error), changed_at: now } as const;
    await trx.updateTable('jobs').set(changes).where('id', '=', id).execute();
    await finishTask(trx, claim, error);
  });
}

/** Cancelling a job that has ended changes nothing. */
export function cancelJob(db: Database, id: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const update = trx.updateTable('jobs').set({ state: 'cancelled', changed_at: now });
    await update.where('id', '=', id).where('state', '=', 'queued').execute();
    await cancelTasks(trx, [id]);
  });
}

export function requeueJob(db: Database, id: string, lane: Lane): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const job = await trx
      .updateTable('jobs')
      .set({ state: 'queued', error: null, changed_at: now })
      .where('id', '=', id)
      .where('state', 'in', ['failed', 'cancelled'])
      .returningAll()
      .executeTakeFirstOrThrow(
        () => new FirmstackError('not_retryable', 'Only a job that failed or was cancelled can be retried.'),
      );
    await enqueueJob(trx, job, lane);
  });
}

export async function listJobFiles(db: Database, id: string, filter: EntryFilter & PageRequest) {
  const { output, current_state } = await getJob(db, id);
  if (!output) throw new FirmstackError('not_ready', `Job ${id} has no output: it is ${current_state}.`);
  return listEntries(db, output, filter);
}
