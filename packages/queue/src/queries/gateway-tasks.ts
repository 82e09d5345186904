import { randomUUID } from 'node:crypto';
import { addToNow, type Database } from '@firmstack/database';
import type { GatewayTaskKind, GatewayTaskProgress } from '@firmstack/model';
import type { Claim } from './claims.ts';

/** Inserts a task that is already running, so that no dispatcher chooses it. */
export function insertGatewayTask(db: Database, kind: GatewayTaskKind, leaseMs: number): Promise<Claim> {
  const subject = randomUUID();
  return db
    .insertInto('tasks')
    .values({
      kind,
      subject,
      lane: 'gateway',
      release: subject,
      exclusive_key: subject,
      state: 'running',
      attempt: 1,
      lease_expires_at: addToNow(leaseMs),
    })
    .returning(['id', 'attempt'])
    .executeTakeFirstOrThrow();
}

export async function deleteGatewayTask(db: Database, { id }: Claim): Promise<void> {
  await db.deleteFrom('tasks').where('id', '=', id).execute();
}

/** Returns undefined if the task has ended or has not reported progress yet. */
export async function findGatewayTaskProgress(db: Database, taskId: number): Promise<GatewayTaskProgress | undefined> {
  const row = await db
    .selectFrom('tasks')
    .select(['kind', 'subject', 'progress'])
    .where((eb) => eb.and({ id: taskId, lane: 'gateway' }))
    .$narrowType<{ kind: GatewayTaskKind }>()
    .executeTakeFirst();
  return row?.progress ? { kind: row.kind, id: row.subject, ...row.progress } : undefined;
}
