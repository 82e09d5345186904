import { randomUUID } from 'node:crypto';
import { loadConfig } from '@firmstack/config';
import { addToNow } from '@firmstack/database';

export const HOUR_MS = 60 * 60_000;

export const TEST_ERROR = { code: 'tool_failed', message: 'The tool exited with 1.' };

/** Returns the part of a `Service` that domain functions use when they need no broker. */
export function createServiceStub(db, settings = {}) {
  const ignoreMessage = () => {};
  const log = { debug: ignoreMessage, info: ignoreMessage, warn: ignoreMessage, error: ignoreMessage };
  return { db, log, config: { ...loadConfig({}), ...settings } };
}

export function listSubjectTasks(db, subject) {
  return db.selectFrom('tasks').selectAll().where('subject', '=', subject).orderBy('id').execute();
}

/** Updates the subject's task that is not cancelled, and returns its row. */
export function updateTask(db, subject, changes) {
  return db
    .updateTable('tasks')
    .set(changes)
    .where('subject', '=', subject)
    .where('cancelled', '=', false)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Marks the subject's task as running, as a consumer does, and returns the claim. */
export async function claimSubjectTask(db, subject) {
  const { id, attempt } = await updateTask(db, subject, (eb) => ({
    state: 'running',
    attempt: eb('attempt', '+', 1),
    lease_expires_at: addToNow(HOUR_MS),
  }));
  return { id, attempt };
}

/** Inserts a queued preparation task, or the task that `columns` describes, and returns its subject. */
export async function insertTask(db, columns = {}) {
  const subject = randomUUID();
  const defaults = { kind: 'preparation', lane: 'preparation', subject, release: subject, exclusive_key: subject };
  await db
    .insertInto('tasks')
    .values({ ...defaults, ...columns })
    .execute();
  return subject;
}

/** Registers a live preparation consumer with one slot, or the consumer that `columns` describes. */
export async function insertConsumer(db, columns = {}) {
  const defaults = { id: randomUUID(), role: 'preparation', host: 'test', slots: 1, expires_at: addToNow(HOUR_MS) };
  await db
    .insertInto('services')
    .values({ ...defaults, ...columns })
    .execute();
}
