import type { Config } from '@firmstack/config';
import type { Database } from '@firmstack/database';
import { FirmstackError, isUuid, type Lane } from '@firmstack/model';
import type { Service } from '@firmstack/queue';
import { sql } from 'kysely';
import { getExtractedSnapshot } from '../imports/records.ts';
import { getJob, insertJob, type NewJob, requeueJob } from './jobs.ts';

function getToolLane({ tools }: Config, name: string): Lane {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (tool) return tool.lane;
  const toolNames = Object.keys(tools).join(', ') || 'none';
  throw new FirmstackError(
    'unknown_tool',
    `There is no tool ${JSON.stringify(name)}. The configured tools are: ${toolNames}.`,
  );
}

async function resolveJobInput(db: Database, reference: string): Promise<Pick<NewJob, 'input' | 'import_id'>> {
  if (isUuid(reference)) return { input: await getExtractedSnapshot(db, reference), import_id: reference };
  const import_id = await findSnapshotOwner(db, reference);
  if (!import_id) throw new FirmstackError('not_found', `There is no import or snapshot ${reference}.`);
  return { input: reference, import_id };
}

/** Returns the id of an import that has `snapshot` as the output of a stage or of a job. */
async function findSnapshotOwner(db: Database, snapshot: string): Promise<string | undefined> {
  const { rows } = await sql<{ import_id: string }>`
    select import_id from stages where output = ${snapshot} and name <> 'retain'
    union all select import_id from jobs where output = ${snapshot} and import_id is not null
    limit 1`.execute(db);
  return rows[0]?.import_id;
}

/** Queues a job and returns its id. `input` is an import id or a snapshot's hash. */
export async function submitJob(
  { config, db }: Pick<Service, 'config' | 'db'>,
  { tool, input, priority }: Pick<NewJob, 'tool' | 'input' | 'priority'>,
): Promise<string> {
  const lane = getToolLane(config, tool);
  const job = { tool, priority, automatic: false, ...(await resolveJobInput(db, input)) };
  return db.transaction().execute((trx) => insertJob(trx, job, lane));
}

export async function retryJob({ config, db }: Pick<Service, 'config' | 'db'>, id: string): Promise<void> {
  await requeueJob(db, id, getToolLane(config, (await getJob(db, id)).tool));
}
