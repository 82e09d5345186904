import { randomUUID } from 'node:crypto';
import { applyMigrations, openDatabase } from '@firmstack/database';
import { sql } from 'kysely';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { createDatabase } from '../../../../test/support/servers.ts';
import { claimTask } from '../../src/queries/claims.ts';
import { dispatchTasks, enqueueTasks } from '../../src/queries/dispatch.ts';
import { registerService } from '../../src/queries/services.ts';

export const LANE = 'preparation';
export const LEASE_MS = 60_000;
/** A lease of this duration has expired when it is created, so tests need not wait. */
export const EXPIRED_LEASE_MS = -1000;

/** Returns a fixture for the queue's queries on a migrated database, whose queue is emptied before each test. */
export function useQueue() {
  let database;
  const queue = {
    db: undefined,

    /** Registers a consumer of `LANE`, and returns its id. */
    async addConsumer(slots, leaseMs = LEASE_MS) {
      const id = randomUUID();
      await registerService(queue.db, { id, role: LANE, slots, limitedBy: null }, leaseMs);
      return id;
    },

    /** Enqueues one task, and returns its subject. */
    async addTask(overrides = {}) {
      const task = { kind: 'preparation', subject: randomUUID(), lane: LANE, release: 'default', ...overrides };
      await enqueueTasks(queue.db, [task]);
      return task.subject;
    },

    dispatchTasks: (includeJobs = true) => dispatchTasks(queue.db, LANE, { includeJobs }),

    claimTask: (dispatch, overrides = {}) =>
      claimTask(queue.db, dispatch, {
        lane: LANE,
        serviceId: randomUUID(),
        leaseMs: LEASE_MS,
        logFields: sql`'{}'::json`,
        ...overrides,
      }),

    /** Dispatches to the free slots, and claims the first task. Returns undefined if none was dispatched. */
    async claimNextTask(overrides = {}) {
      const [dispatch] = await queue.dispatchTasks();
      return dispatch && queue.claimTask(dispatch, overrides);
    },

    listTasks: () => queue.db.selectFrom('tasks').selectAll().orderBy('id').execute(),

    async listOutcomes() {
      const attempts = await queue.db.selectFrom('attempts').select('outcome').orderBy('id').execute();
      return attempts.map(({ outcome }) => outcome);
    },
  };

  beforeAll(async () => {
    database = await createDatabase();
    queue.db = openDatabase(database.url);
    await applyMigrations(queue.db);
  });
  beforeEach(async () => {
    for (const table of ['tasks', 'attempts', 'turns', 'services', 'reservations', 'maintenance']) {
      await queue.db.deleteFrom(table).execute();
    }
  });
  afterAll(async () => {
    await queue.db?.destroy();
    await database?.drop();
  });
  return queue;
}
