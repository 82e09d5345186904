import { type Database, now } from '@firmstack/database';

export async function recordCheckpoint(db: Database, key: string, manifest: unknown): Promise<void> {
  const checkpoint = { manifest: JSON.stringify(manifest), created_at: now };
  await db
    .insertInto('checkpoints')
    .values({ key, ...checkpoint })
    .onConflict((conflict) => conflict.column('key').doUpdateSet(checkpoint))
    .execute();
}

export async function findCheckpoint(db: Database, key: string): Promise<unknown> {
  return (await db.selectFrom('checkpoints').select('manifest').where('key', '=', key).executeTakeFirst())?.manifest;
}
