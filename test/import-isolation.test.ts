import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPictureUpload, createRandomUpload, createTarUpload } from './support/inputs.ts';
import { startStack } from './support/stack.ts';

let stack;
beforeAll(async () => {
  stack = await startStack({ services: ['gateway', 'preparation'] });
});
afterAll(() => stack.stop());

/** Creates an import that has a warning, a media stage and a program, so that each checked table has rows for it. */
async function importTruncatedTar() {
  const files = { a: createPictureUpload().bytes, b: await readFile('/bin/true'), z: createRandomUpload(40_000).bytes };
  const { bytes } = await createTarUpload(files);
  return stack.importFile(
    { name: 'truncated.tar', bytes: bytes.subarray(0, -30_000) },
    { media: true, analyze: 'none' },
  );
}

const IMPORT_ID_COLUMN_BY_TABLE = { imports: 'id', stages: 'import_id', programs: 'import_id', attempts: 'subject' };

const readImportRows = (id) =>
  Array.fromAsync(Object.entries(IMPORT_ID_COLUMN_BY_TABLE), ([table, column]) =>
    stack.query(`select to_json(stored) from ${table} stored where ${column} = $1 order by stored::text`, [id]),
  );

test.each(['retryImport', 'reextractImport', 'cancelImport', 'deleteImport'])(
  '%s changes no other import',
  async (action) => {
    const [otherImport, targetImport] = [await importTruncatedTar(), await importTruncatedTar()];
    expect(otherImport).toMatchObject({ warnings: expect.arrayContaining([expect.objectContaining({ path: 'z' })]) });
    const rowsBefore = await readImportRows(otherImport.id);
    const [{ blake3 }] = await stack.listItems('listFiles', { id: otherImport.id });

    const resumeTaskClaims = action === 'cancelImport' && (await stack.pauseTaskClaims());
    if (resumeTaskClaims) await stack.call('retryImport', { id: targetImport.id });
    await stack.call(action, { id: targetImport.id });
    if (resumeTaskClaims) await resumeTaskClaims();
    await stack.waitUntilIdle();

    expect(await readImportRows(otherImport.id)).toEqual(rowsBefore);
    expect(await stack.call('getMedia', { id: otherImport.id, blake3 })).toMatchObject({
      thumbnail: expect.any(String),
    });
  },
);
