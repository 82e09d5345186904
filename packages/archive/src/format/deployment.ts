import { randomUUID } from 'node:crypto';
import type { Database } from '@firmstack/database';
import { lockDeployment } from '../queries/epoch.ts';
import type { Storage } from '../storage/storage.ts';

const FILE_NAME = 'deployment';

/** Identifies an archive to its backups. It is kept in storage, so that it survives the loss of the database. */
export interface Deployment {
  id: string;
  /** The id of the backup from which this archive was restored. */
  restoredFrom: string | null;
}

export async function createDeployment(storage: Storage, restoredFrom: string | null): Promise<Deployment> {
  const deployment = { id: randomUUID(), restoredFrom };
  await storage.put(FILE_NAME, Buffer.from(`${JSON.stringify(deployment)}\n`));
  return deployment;
}

export function getOrCreateDeployment(db: Database, storage: Storage): Promise<Deployment> {
  return db.transaction().execute(async (trx) => {
    await lockDeployment(trx);
    const storedBytes = await storage.get(FILE_NAME);
    return storedBytes ? JSON.parse(storedBytes.toString()) : createDeployment(storage, null);
  });
}
