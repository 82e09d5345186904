import { describe, expect, test } from 'vitest';
import { cancelImport, restartImport } from '../../src/imports/lifecycle.ts';
import { choosePrograms } from '../../src/imports/program-choice.ts';
import { requestExtractionUpgrades } from '../../src/imports/upgrades.ts';
import { ImportHarness } from '../support/import-harness.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { listSubjectTasks } from '../support/task-harness.ts';

const db = await openSharedDatabase();
const imports = new ImportHarness(db);
imports.registerUnrelatedImportsCheck();

test.for(['retry', 'reextract'])('%s rejects an active import', async (mode) => {
  for (const id of [await imports.submitImport(), await imports.createPreparedImport(['httpd'])]) {
    await expect(restartImport(db, id, mode)).rejects.toMatchObject({ code: 'import_active' });
  }
});

describe('retry', () => {
  test('a failed import is queued again without its error', async () => {
    const id = await imports.createFailedImport();
    await restartImport(db, id, 'retry');
    expect(await imports.getOverview(id)).toMatchObject({ state: 'queued', error: null, reextract: false });
    expect(await listSubjectTasks(db, id)).toMatchObject([{ kind: 'preparation', state: 'queued' }]);
  });

  test.for([
    { hasGaps: false, expectedStages: ['extract', 'retain'] },
    { hasGaps: true, expectedStages: ['retain'] },
  ])('an extraction with hasGaps=$hasGaps leaves the stages $expectedStages', async ({ hasGaps, expectedStages }) => {
    const id = await imports.submitImport();
    await imports.finishPreparation(id, ['httpd'], { hasGaps });
    await imports.completeAnalysis(id, 'httpd');
    await restartImport(db, id, 'retry');
    expect(await imports.listStageNames(id)).toEqual(expectedStages);
  });

  test('only the analyses that failed or have gaps run again', async () => {
    const paths = ['complete', 'failed', 'partial', 'skipped'];
    const id = await imports.createPreparedImport(paths, { analyze: ['complete', 'failed', 'partial'] });
    await imports.completeAnalysis(id, 'complete');
    await imports.failAnalysis(id, 'failed');
    await imports.completeAnalysis(id, 'partial', { gapCount: 1 });
    await restartImport(db, id, 'retry');
    await imports.finishPreparation(id, paths);
    expect(await imports.getProgramStates(id)).toEqual({
      complete: 'completed',
      failed: 'waiting',
      partial: 'waiting',
      skipped: 'skipped',
    });
  });

  test('the preparation replaces a queued extraction upgrade', async () => {
    const id = await imports.createCompletedImport();
    await db.updateTable('stages').set({ version: 0 }).where('import_id', '=', id).execute();
    await requestExtractionUpgrades(db);
    expect(await listSubjectTasks(db, id)).toMatchObject([{ kind: 'extraction_upgrade' }]);
    await restartImport(db, id, 'retry');
    expect(await listSubjectTasks(db, id)).toMatchObject([{ kind: 'preparation' }]);
  });
});

describe('reextract', () => {
  test('only the retain stage is kept, and programs are detached from their analyses', async () => {
    const id = await imports.createCompletedImport(['httpd']);
    await restartImport(db, id, 'reextract');
    expect(await imports.getOverview(id)).toMatchObject({ state: 'queued', snapshot: null, reextract: true });
    expect(await imports.listStageNames(id)).toEqual(['retain']);
    expect(await imports.listPrograms(id)).toMatchObject([{ state: 'selected', analysis_id: null }]);
  });

  test('a program that was chosen after the upload stays selected and reuses its analysis', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd'], { analyze: 'none' });
    await choosePrograms(db, id, ['httpd'], null);
    await imports.completeAnalysis(id, 'httpd');
    await restartImport(db, id, 'reextract');
    await imports.finishPreparation(id, ['httpd', 'sshd']);
    expect(await imports.getOverview(id)).toMatchObject({ state: 'completed', reextract: false });
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'completed', sshd: 'skipped' });
  });

  test('a program that the new tree lacks is removed', async () => {
    const id = await imports.createCompletedImport(['httpd', 'sshd']);
    await restartImport(db, id, 'reextract');
    await imports.finishPreparation(id, ['httpd']);
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'completed' });
  });
});

describe('choosing programs', () => {
  test('a completed import waits for the analysis of the chosen program', async () => {
    const id = await imports.createPreparedImport(['httpd', 'sshd', 'telnetd'], { analyze: ['httpd'] });
    await imports.completeAnalysis(id, 'httpd');
    await choosePrograms(db, id, ['sshd', 'sshd'], null);
    expect(await imports.getState(id)).toBe('waiting_for_analysis');
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'completed', sshd: 'waiting', telnetd: 'skipped' });
    expect(await imports.listStageNames(id)).toEqual(['extract', 'retain']);
  });

  test('any file can be chosen as a raw image', async () => {
    const id = await imports.createCompletedImport();
    const raw = { language: 'ARM:LE:32:Cortex', baseAddress: '0x8000000' };
    await choosePrograms(db, id, ['notes.txt'], raw);
    expect(await imports.listPrograms(id)).toMatchObject([{ path: 'notes.txt', format: 'raw', raw, state: 'waiting' }]);
  });

  test.for([
    ['notes.txt', 'is not an ELF'],
    ['missing', 'is not a file'],
  ])('a request with the invalid path %s is rejected, and selects none of its valid paths', async ([path, reason]) => {
    const id = await imports.createPreparedImport(['httpd'], { analyze: 'none' });
    const expectedError = { code: 'bad_request', message: expect.stringContaining(reason) };
    await expect(choosePrograms(db, id, ['httpd', path], null)).rejects.toMatchObject(expectedError);
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'skipped' });
  });

  test('an import that is not extracted is not ready', async () => {
    await expect(choosePrograms(db, await imports.submitImport(), ['httpd'], null)).rejects.toMatchObject({
      code: 'not_ready',
    });
  });

  test('an import whose retry is queued is rejected', async () => {
    const id = await imports.createCompletedImport(['httpd']);
    await restartImport(db, id, 'retry');
    await expect(choosePrograms(db, id, ['httpd'], null)).rejects.toMatchObject({ code: 'import_active' });
  });

  test('a preparation is queued if a cancelled retry has deleted the extract stage', async () => {
    const id = await imports.submitImport({ analyze: 'none' });
    await imports.finishPreparation(id, ['httpd'], { hasGaps: true });
    await restartImport(db, id, 'retry');
    await cancelImport(db, id);
    await choosePrograms(db, id, ['httpd'], null);
    expect(await listSubjectTasks(db, id)).toMatchObject([{ kind: 'preparation' }]);
    expect(await imports.getProgramStates(id)).toEqual({ httpd: 'selected' });
  });
});
