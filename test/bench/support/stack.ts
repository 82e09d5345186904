import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startStack } from '../../support/stack.ts';

export async function runWithStack(options, callback) {
  const stack = await startStack(options);
  try {
    return await callback(stack);
  } finally {
    await stack.stop();
  }
}

/** Deletes every import and collects garbage, so that the next import on the running services reuses nothing. */
export async function clearArchive(stack) {
  for (const { id } of await stack.query('select id from imports')) await stack.call('deleteImport', { id });
  await stack.call('collectGarbage');
  const packCount = readdirSync(join(stack.dataDir, 'archive/packs')).length;
  if (packCount > 0) throw new Error(`The archive still contains ${packCount} packs after garbage collection.`);
}
