import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive } from '@firmstack/archive';
import { loadConfig } from '@firmstack/config';
import { afterAll, expect, test } from 'vitest';
import { deleteImport } from '../../src/imports/deletion.ts';
import { getSpoolFileName, Spool } from '../../src/imports/intake/spool.ts';
import { getImport } from '../../src/imports/records.ts';
import { requestExtractionUpgrades } from '../../src/imports/upgrades.ts';
import { insertJob } from '../../src/jobs/jobs.ts';
import { ImportHarness } from '../support/import-harness.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { createServiceStub, listSubjectTasks, updateTask } from '../support/task-harness.ts';

const dataDir = await mkdtemp(join(tmpdir(), 'firmstack-'));
afterAll(() => rm(dataDir, { recursive: true }));
const config = { ...loadConfig({ FS_DATA_DIR: dataDir }), processing_enabled: false };
const db = await openSharedDatabase();
const archive = await openArchive(db, config);
const context = { ...createServiceStub(db, config), archive, spool: await Spool.open(config) };
const imports = new ImportHarness(db);
// An active import would make every deletion fail with `busy`.
imports.registerUnrelatedImportsCheck(() =>
  Promise.all([imports.createCompletedImport(['unrelated']), imports.createFailedImport()]),
);

const findAnalysis = (id) => db.selectFrom('analyses').select('id').where('id', '=', id).executeTakeFirst();

test('the import is deleted with its unshared analyses, and a shared analysis is kept', async () => {
  const id = await imports.createCompletedImport(['httpd', 'sshd']);
  const sharingImportId = await imports.createCompletedImport(['sshd']);
  const unsharedAnalysisId = await imports.getAnalysisId(id, 'httpd');
  const expectedRows = await imports.dumpRows(sharingImportId);
  await deleteImport(context, id);
  expect(await imports.dumpRows(id)).toEqual([]);
  expect(await findAnalysis(unsharedAnalysisId)).toBeUndefined();
  expect(await imports.dumpRows(sharingImportId)).toEqual(expectedRows);
});

test("the import's root is deleted from the archive", async () => {
  const id = await imports.createFailedImport();
  const root = { kind: 'import', id, blobs: [], snapshots: [], record: { stages: [] } };
  await archive.createWriter().commit(root, async () => {});
  expect(await archive.findRoot('import', id)).toBeDefined();
  await deleteImport(context, id);
  expect(await archive.findRoot('import', id)).toBeUndefined();
});

test("only the import's own upload is deleted from failed_dir", async () => {
  const [id, otherId] = [await imports.createFailedImport(), await imports.createFailedImport()];
  const fileNames = [getSpoolFileName(await getImport(db, id)), getSpoolFileName(await getImport(db, otherId))];
  for (const name of fileNames) await writeFile(join(config.failed_dir, name), 'firmware');
  await deleteImport(context, id);
  expect(await readdir(config.failed_dir)).toEqual([fileNames[1]]);
});

test('a queued extraction upgrade is deleted with the import', async () => {
  const id = await imports.createCompletedImport();
  await db.updateTable('stages').set({ version: 0 }).where('import_id', '=', id).execute();
  await requestExtractionUpgrades(db);
  expect(await listSubjectTasks(db, id)).toHaveLength(1);
  await deleteImport(context, id);
  expect(await imports.dumpRows(id)).toEqual([]);
});

async function expectDeletionRejected(id) {
  const expectedRows = await imports.dumpRows(id);
  await expect(deleteImport(context, id)).rejects.toMatchObject({ code: 'busy' });
  expect(await imports.dumpRows(id)).toEqual(expectedRows);
}

test('deletion is rejected while another import is queued', async () => {
  await imports.submitImport();
  await expectDeletionRejected(await imports.createFailedImport());
});

test('an import that is waiting for disk space cannot be deleted', async () => {
  const id = await imports.submitImport();
  await updateTask(db, id, { last_error: JSON.stringify({ code: 'disk_full', message: 'The disk is full.' }) });
  await expectDeletionRejected(id);
});

test('an import with a paused job cannot be deleted', async () => {
  const id = await imports.createCompletedImport();
  await insertJob(db, { tool: 'scan', input: 'snapshot', import_id: id, priority: 0, automatic: false }, 'preparation');
  await expectDeletionRejected(id);
});
