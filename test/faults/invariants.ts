import assert from 'node:assert/strict';
import { join } from 'node:path';
import { listFilesRecursively } from '../support/inputs.ts';
import { waitUntil } from '../support/stack.ts';

/**
 * Asserts that each of `uploads` was imported exactly once with the expected contents, that the archive is consistent,
 * and that no temporary file remains. Stops the services.
 */
export async function assertInvariants({ stack, servicesByRole, dataDir }, uploads) {
  const imports = await stack.listItems('listImports');
  const toOutcome = ({ id, name, state, error }) => [id, name, state, error];
  const expectedOutcomes = uploads.map((upload) => toOutcome({ ...upload, state: 'completed', error: null }));
  assert.deepEqual(imports.map(toOutcome).sort(), expectedOutcomes.sort());

  for (const { id, bytes, fileHashes, withProgram } of uploads) {
    assert.deepEqual(await stack.downloadBytes('getOriginal', { id }), bytes);
    const files = await stack.listItems('listFiles', { id });
    for (const [path, hash] of fileHashes) assert.equal(files.find((file) => file.path.endsWith(path))?.blake3, hash);
    const programs = await stack.listItems('listPrograms', { id });
    assert.deepEqual(
      programs.map((program) => [program.state, program.function_count]),
      withProgram ? [['completed', 2]] : [],
    );
  }

  const completions = await stack.query(`
    select count(*) filter (where outcome = 'completed')::integer as completion_count from attempts
    where subject in (select id from imports union all select id from analyses) group by subject`);
  const taskCount = uploads.length + uploads.filter(({ withProgram }) => withProgram).length;
  assert.deepEqual(completions, Array(taskCount).fill({ completion_count: 1 }));
  assert.partialDeepStrictEqual(await stack.call('checkArchive'), { ok: true, unknown_roots: 0 });

  // Running services remove the files of killed ones within two lease durations, and their own files when they stop.
  const listDataFiles = (subdirectory) => listFilesRecursively(join(dataDir, subdirectory));
  const getScratchOwnerIds = async () => new Set((await listDataFiles('scratch')).map((path) => path.split('/')[0]));
  const getLiveServiceIds = async () =>
    new Set((await stack.query('select id from services where expires_at > now()')).map(({ id }) => id));
  await waitUntil(
    async () =>
      (await listDataFiles('spool')).length === 0 && (await getScratchOwnerIds()).isSubsetOf(await getLiveServiceIds()),
  );
  const exitCodes = await Promise.all(Object.values(servicesByRole).map((service) => service.stop()));
  assert.deepEqual(exitCodes, [0, 0, 0, 0]);
  for (const subdirectory of ['spool', 'scratch', 'failed']) {
    assert.deepEqual(await listDataFiles(subdirectory), [], `Files remain in ${subdirectory}`);
  }
}
