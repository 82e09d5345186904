import type { Config } from '@firmstack/config';
import { type Database, now } from '@firmstack/database';
import type { Lane, TaskKind } from '@firmstack/model';
import { measureLanes, type Service } from '@firmstack/queue';
import { sql } from 'kysely';
import { listActiveImports } from '../imports/overview.ts';

/** Returns the consumers' running tasks, then their queued ones in order of insertion. */
function listTasks(db: Database, limit: number) {
  const limitedTasks = db
    .selectFrom('tasks')
    .selectAll()
    .where('lane', '<>', 'gateway')
    .orderBy(sql`state = 'running'`, 'desc')
    .orderBy('id')
    .limit(limit);
  return db
    .selectFrom(limitedTasks.as('tasks'))
    .leftJoin('services', 'services.id', 'tasks.service_id')
    .leftJoin('imports', 'imports.id', 'tasks.subject')
    .leftJoin('jobs', 'jobs.id', 'tasks.subject')
    .leftJoinLateral(
      (eb) =>
        eb
          .selectFrom('programs')
          .select(['path', 'import_id'])
          .whereRef('analysis_id', '=', 'tasks.subject')
          .where('programs.state', '=', 'waiting')
          .limit(1)
          .as('program'),
      (join) => join.onTrue(),
    )
    .selectAll('tasks')
    .select((eb) => [
      'services.host',
      eb.fn.coalesce('imports.name', 'jobs.tool', 'program.path').as('name'),
      eb.fn.coalesce('imports.id', 'jobs.import_id', 'program.import_id').as('import_id'),
      eb('not_before', '>', now).$castTo<boolean>().as('delayed'),
    ])
    .orderBy(sql`tasks.state = 'running'`, 'desc')
    .orderBy('tasks.id')
    .$narrowType<{ kind: TaskKind; lane: Lane }>()
    .execute();
}

type TaskRow = Awaited<ReturnType<typeof listTasks>>[number];
type LaneRow = Awaited<ReturnType<typeof measureLanes>>[number];

/** Returns why a task is not running, or null if it is. */
function getWaitReason(config: Config, task: TaskRow, lane: LaneRow | undefined): string | null {
  if (task.state === 'running') return null;
  if (task.kind === 'job' && !config.processing_enabled) return 'processing_enabled';
  if (task.delayed) return task.last_error?.code === 'disk_full' ? 'disk_space' : 'retry';
  if (lane?.maintenance) return 'maintenance';
  if (lane?.limited_by === 'archive') return 'disk_space';
  if (!lane?.slots) return 'consumer';
  return task.state === 'dispatched' ? 'broker' : 'slot';
}

/** Returns lanes, active imports and tasks from one snapshot of the database. It waits for no row locks. */
export function getActivity({ config, db }: Pick<Service, 'config' | 'db'>, limit: number) {
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (trx) => {
      const lanes = new Map((await measureLanes(trx)).map((row) => [row.lane, row]));
      const imports = await listActiveImports(trx, limit);
      const tasks = (await listTasks(trx, limit)).map((task) => ({
        ...task,
        waitReason: getWaitReason(config, task, lanes.get(task.lane)),
      }));
      return { lanes, imports, tasks };
    });
}
