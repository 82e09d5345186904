import { createHash } from 'node:crypto';
import { appendFile, mkdir, readdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { OUTPUT_FILES, readInventory, restoreCheckpoint, saveCheckpoint } from '../src/index.ts';
import { digestFile, readReceipt, verifyInventory } from '../src/outputs.ts';

const CHECKPOINT_KEY = { inputHash: 'aa', profileId: 'bb' };
const DEFAULT_FIELDS = { named: true, size: 1, signature: '', status: 'ok', code: '', disassembly: '' };
const createRecord = (address, overrides = {}) => ({
  address,
  name: 'f',
  ...DEFAULT_FIELDS,
  callers: [],
  callees: [],
  strings: [],
  ...overrides,
});
const toNdjson = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const readChunks = (chunks) => Array.fromAsync(readInventory(Readable.from(chunks)));

function createSummary(records) {
  const digestInput = records.map(({ address, name }) => `${address} ${name}\n`).join('');
  const functionDigest = createHash('sha256').update(digestInput).digest('hex');
  return {
    format: '',
    language: '',
    compiler: '',
    symbolCount: 0,
    symbolDigest: '',
    functionCount: records.length,
    functionDigest,
  };
}

/** Creates an output directory and a checkpoint of it. `restoreDir` does not exist yet. */
async function createCheckpointFixture() {
  const dir = await createScratchDir();
  const [outputDir, checkpointDir, restoreDir] = ['output', 'checkpoints', 'restored'].map((name) => join(dir, name));
  await mkdir(outputDir);
  const files = {};
  for (const name of ['functions.ndjson', 'program.gzf']) {
    await writeFile(join(outputDir, name), name);
    files[name] = await digestFile(join(outputDir, name));
  }
  const receipt = {
    schema: 1,
    profileId: CHECKPOINT_KEY.profileId,
    ...createSummary([]),
    gaps: { timed_out: 0, failed: 0 },
    files,
  };
  await writeFile(join(outputDir, 'receipt.json'), JSON.stringify(receipt));
  const manifest = await saveCheckpoint(checkpointDir, CHECKPOINT_KEY, outputDir);
  const storedDir = join(checkpointDir, (await readdir(checkpointDir))[0]);
  return { outputDir, checkpointDir, restoreDir, receipt, manifest, storedDir };
}

test('an inventory is parsed identically for every chunk size', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.string({ unit: 'binary' })),
    fc.integer({ min: 1, max: 400 }),
    async (codes, chunkSizeBytes) => {
      const records = codes.map((code) => createRecord('00000001', { code }));
      const bytes = Buffer.from(toNdjson(records));
      const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSizeBytes) }, (_, index) =>
        bytes.subarray(index * chunkSizeBytes, (index + 1) * chunkSizeBytes),
      );
      expect(await readChunks(chunks)).toEqual(records);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('a truncated or malformed inventory is an error', async () => {
  await expect(readChunks([Buffer.from('{}\n{}')])).rejects.toThrow(/Line 2 .* truncated/);
  await expect(readChunks([Buffer.from('{}\n{\n')])).rejects.toThrow(/Line 2 .* not valid JSON/);
});

test("an inventory must list exactly the database's functions, in order and well formed", async () => {
  const file = join(await createScratchDir(), 'inventory');
  const [lowRecord, highRecord] = [
    createRecord('ffffffff'),
    createRecord('100000000', { status: 'failed', code: null }),
  ];
  const checkRecords = (records, expectedRecords = records) =>
    writeFile(file, toNdjson(records)).then(() => verifyInventory(file, createSummary(expectedRecords)));
  expect(await checkRecords([lowRecord, highRecord])).toEqual({ timed_out: 0, failed: 1 });
  await expect(checkRecords([highRecord, lowRecord])).rejects.toThrow(/out of order/);
  await expect(checkRecords([lowRecord, lowRecord])).rejects.toThrow(/out of order/);
  await expect(checkRecords([lowRecord], [lowRecord, highRecord])).rejects.toThrow(/do not match the database's/);
  await expect(checkRecords([{ ...lowRecord, name: 'g' }], [lowRecord])).rejects.toThrow(/do not match the database's/);
  await expect(checkRecords([{ ...lowRecord, code: null }])).rejects.toThrow(/malformed/);
});

test('an output directory with a symbolic link or an unexpected file is rejected', async () => {
  const { outputDir, storedDir } = await createCheckpointFixture();
  await rm(join(outputDir, 'program.gzf'));
  await symlink(join(storedDir, 'program.gzf'), join(outputDir, 'program.gzf'));
  await expect(readReceipt(outputDir)).rejects.toThrow(/not a regular file/);
  await writeFile(join(storedDir, 'unexpected'), '');
  await expect(readReceipt(storedDir)).rejects.toThrow(/unexpected/);
});

test('a checkpoint is restored, even after it was saved again and its directory has moved', async () => {
  const { outputDir, checkpointDir, restoreDir, receipt, manifest } = await createCheckpointFixture();
  expect(await saveCheckpoint(checkpointDir, CHECKPOINT_KEY, outputDir)).toEqual(manifest);
  await rename(checkpointDir, `${checkpointDir} moved`);
  expect(await restoreCheckpoint(`${checkpointDir} moved`, CHECKPOINT_KEY, manifest, restoreDir)).toEqual(receipt);
});

test.each(OUTPUT_FILES)('a checkpoint whose %s is corrupt or missing restores nothing', async (name) => {
  const { checkpointDir, restoreDir, manifest, storedDir } = await createCheckpointFixture();
  for (const corruptFile of [(file) => appendFile(file, ' '), rm]) {
    await corruptFile(join(storedDir, name));
    expect(await restoreCheckpoint(checkpointDir, CHECKPOINT_KEY, manifest, restoreDir)).toBeUndefined();
    expect(await readdir(restoreDir)).toEqual([]);
  }
});

test('a checkpoint of another input or profile, or with an unreadable manifest, is not used', async () => {
  const { checkpointDir, restoreDir, manifest } = await createCheckpointFixture();
  for (const invalidManifest of [
    { ...manifest, inputHash: 'cc' },
    { ...manifest, profileId: 'cc' },
    { ...manifest, files: {} },
    null,
  ]) {
    expect(await restoreCheckpoint(checkpointDir, CHECKPOINT_KEY, invalidManifest, restoreDir)).toBeUndefined();
  }
});
