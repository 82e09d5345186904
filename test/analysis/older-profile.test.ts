import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RECEIPT_FILE, saveCheckpoint } from '@firmstack/ghidra';
import { hashBlake3 } from '@firmstack/model';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compileTinyProgram } from '../support/inputs.ts';
import { startStack } from '../support/stack.ts';

// Each test recreates the state that a consumer with an older profile leaves if it stops before indexing its output.

const OLDER_PROFILE = 'an older profile';
let stack;
beforeAll(async () => {
  stack = await startStack({ settings: { analysis_workers: 1 }, services: ['gateway', 'preparation'] });
  stack.settings.checkpoint_dir = join(stack.dataDir, 'checkpoints');
  await stack.startService('analysis');
});
afterAll(() => stack.stop());

/** Analyzes a program, calls `prepareState`, and queues the analysis again under OLDER_PROFILE. */
async function resumeUnderOlderProfile(returnValue, prepareState) {
  const { id } = await stack.importFile({ name: 'program', bytes: await compileTinyProgram(returnValue) });
  await stack.waitUntilIdle();
  const [{ analysis_id }] = await stack.listItems('listPrograms', { id });
  const readAnalysis = async () => {
    const fromClause = 'analyses join inventories on inventories.id = inventory_id where analyses.id = $1';
    return (
      await stack.query(`select analyses.id, program, profile, output, gzf from ${fromClause}`, [analysis_id])
    )[0];
  };
  const before = await readAnalysis();
  await stack.query('update analyses set profile = $2, inventory_id = null where id = $1', [before.id, OLDER_PROFILE]);
  await prepareState(before);
  await stack.query("update programs set state = 'waiting' where import_id = $1", [id]);
  await stack.query("update imports set state = 'waiting_for_analysis' where id = $1", [id]);
  const columns = 'kind, subject, lane, release, exclusive_key, size_bytes';
  await stack.query(`insert into tasks (${columns}) values ('analysis', $1::uuid, 'analysis', '', $1::uuid, 0)`, [
    before.id,
  ]);
  await stack.waitForImport(id, 'completed');
  return { before, after: await readAnalysis() };
}

test('an output that is already archived is indexed under the profile that produced it', async () => {
  const { before, after } = await resumeUnderOlderProfile(1, async ({ id, output }) => {
    await stack.query('update analyses set saved_output = $2 where id = $1', [id, output]);
  });
  expect(after).toEqual({ ...before, profile: OLDER_PROFILE });
});

test("a checkpoint with adapter version 1's receipt is restored under the profile that produced it", async () => {
  const { checkpoint_dir } = stack.settings;
  const { before, after } = await resumeUnderOlderProfile(2, async ({ program, profile }) => {
    const directory = join(checkpoint_dir, hashBlake3(`${program} ${profile}`));
    const receipt = JSON.parse(await readFile(join(directory, RECEIPT_FILE), 'utf8'));
    const olderFields = { profileId: OLDER_PROFILE, sourceDigest: undefined, analyzerFailures: undefined };
    await writeFile(join(directory, RECEIPT_FILE), JSON.stringify({ ...receipt, ...olderFields }));
    const manifest = await saveCheckpoint(checkpoint_dir, { inputHash: program, profileId: OLDER_PROFILE }, directory);
    await stack.query('insert into checkpoints values ($1, $2)', [`${program} ${OLDER_PROFILE}`, manifest]);
  });
  expect(after).toMatchObject({ profile: OLDER_PROFILE, gzf: before.gzf });
});
