import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hashBlake3 } from '@firmstack/model';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { waitForComputedResult } from '../comparison/results.ts';
import { createCliRunner } from '../support/cli.ts';
import { startStack, waitUntil } from '../support/stack.ts';
import { loadFixture, NOTE_TOOL } from './fixture.ts';

// record.ts created each fixture, and the fixture of every released Firmstack version stays in this list.
// The tests share one stack and run in order.

describe.each(['7464d13'])('data written by %s', { timeout: 300_000 }, (firmstackVersion) => {
  let stack;
  let recordedData;
  let cli;
  let directory;

  const listPrograms = (name) => stack.listItems('listPrograms', { id: recordedData.imports[name].id });

  async function expectRecordedDownloads() {
    for (const { route, input, blake3: expectedHash } of recordedData.downloads) {
      expect(hashBlake3(await stack.downloadBytes(route, input)), `${route} ${JSON.stringify(input)}`).toBe(
        expectedHash,
      );
    }
  }

  beforeAll(async () => {
    stack = await startStack({ services: [], settings: { tools: { note: NOTE_TOOL }, analysis_workers: 1 } });
    directory = await mkdtemp(join(tmpdir(), 'firmstack-upgrade-'));
    recordedData = await loadFixture(stack, firmstackVersion, directory);
    await stack.startService('gateway');
    cli = createCliRunner(directory, { FS_URL: stack.url });
  });

  afterAll(async () => {
    await stack?.stop();
    await rm(directory, { recursive: true, force: true });
  });

  test('the API returns the recorded responses before any consumer has started', async () => {
    expect(recordedData.responses.length).toBeGreaterThan(50);
    for (const { route, input, response } of recordedData.responses) {
      // The recorded analysis disassembled the Intel HEX file as text, so the migration detaches it from its program.
      if (route === 'listPrograms' && input.id === recordedData.imports.hex.id) continue;
      expect(await stack.call(route, input), `${route} ${JSON.stringify(input)}`).toMatchObject(response);
    }
    await expectRecordedDownloads();
    const { id, warnings } = recordedData.imports.truncated;
    expect(warnings).not.toEqual([]);
    expect(await stack.call('getImport', { id })).toMatchObject({ warnings });
  });

  test('queued tasks complete, and the stages that the released version deleted are restored', async () => {
    await Promise.all([stack.startService('preparation'), stack.startService('analysis')]);
    const { awaitingAnalysis, upload, job } = recordedData.queued;
    expect((await stack.waitForImport(awaitingAnalysis, 'completed')).programs).toMatchObject({ done: 1, failed: 0 });
    expect((await stack.waitForImport(upload, 'completed')).tree).toEqual({ entries: 2, unreadable: 0 });
    expect(await stack.waitForJob(job)).toMatchObject({ state: 'completed' });
    for (const { id, stages, programs } of Object.values(recordedData.imports)) {
      const stageStates = stages.map(({ name, state }) => ({ name, state }));
      expect(await stack.waitForImport(id, 'completed')).toMatchObject({ stages: stageStates, programs });
    }
    await expectRecordedDownloads();
  });

  test('outdated trees are extracted again, which reveals a change that the old extractor missed', async () => {
    const { olderFlash, newerFlash } = recordedData.imports;
    expect(await cli('diff', olderFlash.id, newerFlash.id, '--exit-code')).toMatchObject({
      exitCode: 8,
      stdout: expect.stringMatching(/^Files: 1 modified.*\nM data1 /),
    });
  });

  test('an Intel HEX file that was disassembled as text is analyzed again', async () => {
    await stack.waitUntilIdle();
    const [{ analysis_id: id }] = await listPrograms('hex');
    expect((await stack.call('getFunction', { id, address: '08000000' })).code).toContain('return 0x2a;');
  });

  test('a new import is compared with a recorded release automatically, and inherits its function names', async () => {
    const nextImport = await stack.importFile(join(directory, 'next-release.tar'), {
      product: 'pinball',
      version: '4',
    });
    const { complete, files, programs } = await cli.runJson('diff', 'pinball@2', 'pinball@4');
    expect({ complete, files }).toMatchObject({ complete: true, files: [{ path: 'opt/game' }, { path: 'opt/rules' }] });
    expect(programs).toMatchObject([{ state: 'compared', functions: { modified: 3, added: 0, unknown: 0 } }]);
    const [{ analysis_id: id }] = await stack.listItems('listPrograms', { id: nextImport.id });
    expect(await stack.listItems('listFunctions', { id, q: 'score' })).toMatchObject([
      { name: 'score', name_source: 'inferred', note: 'Jackpot: 7500' },
    ]);
  });

  test('an analysis whose upgrade fails is kept, and its comparison reports the error until a retry succeeds', async () => {
    await stack.waitUntilIdle();
    const programsBefore = await listPrograms('first');
    await stack.servicesByName.analysis.stop();
    await stack.startService('analysis', { analysis_timeout: '1ms' });
    const sides = { from: 'pinball@1', to: 'pinball@4' };
    const getPair = async (input = {}) =>
      (await waitForComputedResult(stack, 'comparePrograms', { ...sides, ...input })).items[0];
    expect(await getPair()).toMatchObject({ state: 'pending', upgrading: true });
    await waitUntil(async () => (await getPair()).state !== 'pending');
    const failedPair = await getPair();
    expect(failedPair).toMatchObject({ state: 'incompatible', error: { code: 'analysis_timeout' } });
    expect(await listPrograms('first')).toEqual(programsBefore);
    const analyses = { from: failedPair.from.analysis_id, to: failedPair.to.analysis_id };
    await expect(stack.call('compareFunctions', analyses)).rejects.toMatchObject({ code: 'incompatible_profiles' });

    await stack.servicesByName.analysis.stop();
    await stack.startService('analysis');
    await stack.call('compareFunctions', { ...analyses, retry: true });
    expect((await waitForComputedResult(stack, 'compareFunctions', analyses)).counts).toMatchObject({
      added: 1,
      unknown: 0,
    });
    expect((await listPrograms('first'))[0].analysis_id).not.toBe(analyses.from);
  });

  test('the archive check passes, and garbage collection deletes no file or function name', async () => {
    await waitUntil(
      async () => (await stack.query("select from stages where name = 'extract' and version is null")).length === 0,
    );
    await stack.waitUntilIdle();
    await stack.call('collectGarbage');
    expect(await stack.call('checkArchive')).toMatchObject({ ok: true });
    for (const { route, input, response } of recordedData.responses.filter(({ route }) => route === 'listFiles')) {
      const getHashes = (items) => items.flatMap((entry) => (entry.path && entry.blake3) || []);
      expect(getHashes(await stack.listItems(route, input))).toEqual(expect.arrayContaining(getHashes(response.items)));
    }
    const [{ analysis_id: id }] = await listPrograms('second');
    expect(await stack.listItems('listFunctions', { id, q: 'score' })).toMatchObject([{ name_source: 'user' }]);
  });
});
