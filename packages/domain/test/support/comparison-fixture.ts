import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive } from '@firmstack/archive';
import { compareFunctions, summarizeFunction } from '@firmstack/compare';
import { applyMigrations, openDatabase } from '@firmstack/database';
import { EXTRACTOR_VERSION, hashBlake3 } from '@firmstack/model';
import { sql } from 'kysely';
import { afterAll } from 'vitest';
import { createDatabase } from '../../../../test/support/servers.ts';
import { getAnalysis } from '../../src/analyses/analyses.ts';
import { indexInventory } from '../../src/analyses/functions.ts';
import { registerProfile } from '../../src/analyses/profiles.ts';
import { replacePrograms, toProgram } from '../../src/analyses/programs.ts';
import { finishAnalysis, subscribePrograms } from '../../src/analyses/subscriptions.ts';
import { COMPARISON_PRIORITY, getComparison, requestFunctionComparison } from '../../src/comparisons/comparisons.ts';
import { compareTrees } from '../../src/comparisons/execution/files.ts';
import { finishFunctionComparison } from '../../src/comparisons/function-pairs.ts';
import { finalizeImport } from '../../src/imports/finalization.ts';
import { indexSnapshot } from '../../src/snapshots/indexing.ts';

const PROGRAM_KIND = { format: 'elf', architecture: 'x86-64' };

const commitRoot = (writer, root) => writer.commit({ ...root, record: {} }, async () => {});

/** Returns a product name that no other test of the file uses. */
export const createProductName = () => `product-${randomUUID()}`;

/** Opens a database and an archive that the tests of one file share, and removes them after the last test. */
export async function openComparisonFixture() {
  const { url, drop } = await createDatabase();
  const settings = { database_url: url, archive_dir: await mkdtemp(join(tmpdir(), 'firmstack-domain-')) };
  const db = openDatabase(url);
  afterAll(async () => {
    await db.destroy();
    await drop();
    await rm(settings.archive_dir, { recursive: true });
  });
  await applyMigrations(db);
  const fixture = new ComparisonFixture(db, await openArchive(db, settings), settings);
  await fixture.registerNewProfile();
  return fixture;
}

/** A test double for the services. It adds extracted imports, and runs their analysis and comparison tasks inline. */
class ComparisonFixture {
  #recordsByProgram = new Map();

  constructor(db, archive, settings) {
    Object.assign(this, { db, archive, settings });
  }

  /** Makes a new profile the current one, as an upgrade of Ghidra does, and returns its id. */
  async registerNewProfile() {
    const id = randomUUID();
    await registerProfile(this.db, { id, version: 'test' });
    return id;
  }

  /**
   * Adds an import. `files` maps each top-level path to a text or to a result of `createProgram`. `analysis` is
   * `finished`, `queued` or `skipped`. With `unextractedState`, the import has that state and no tree.
   */
  async addImport({
    product = null,
    version = null,
    name = 'firmware.tar',
    content = randomUUID(),
    partial = false,
    files = {},
    analysis = 'finished',
    unextractedState = undefined,
  } = {}) {
    const { db } = this;
    const importRow = { id: randomUUID(), product, version };
    const options = JSON.stringify({ product, version, partial, analyze: 'all', media: false, raw: null });
    const upload = { name, blake3: hashBlake3(content), size: content.length, request_id: randomUUID() };
    const state = unextractedState ?? 'waiting_for_analysis';
    await db
      .insertInto('imports')
      .values({ ...importRow, ...upload, options, state })
      .execute();
    if (unextractedState) return importRow;

    const entries = await this.#saveTree(importRow.id, content, files);
    const programs = entries.flatMap((entry) => toProgram(entry, analysis !== 'skipped', null) ?? []);
    await db.transaction().execute(async (trx) => {
      await replacePrograms(trx, importRow.id, programs);
      await subscribePrograms(trx, importRow);
      await finalizeImport(trx, importRow.id);
    });
    const rows = await db.selectFrom('programs').selectAll().where('import_id', '=', importRow.id).execute();
    if (analysis === 'finished') {
      for (const row of rows) if (row.state === 'waiting') await this.runAnalysis(row.analysis_id);
    }
    return { ...importRow, analysisIds: Object.fromEntries(rows.map((row) => [row.path, row.analysis_id])) };
  }

  /** Adds an import with one analyzed program, and returns the id of the analysis. */
  async addAnalysis(program, importOptions = {}) {
    return (await this.addImport({ ...importOptions, files: { app: program } })).analysisIds.app;
  }

  async #saveTree(importId, content, files) {
    const writer = this.archive.createWriter({});
    const addFile = async (path, text) => {
      const blake3 = await writer.addBytes(Buffer.from(text));
      return { path, type: 'file', status: 'ok', size: text.length, blake3 };
    };
    const entries = [{ ...(await addFile('', content)), format: 'tar' }];
    for (const [path, file] of Object.entries(files)) {
      const entry = await addFile(path, file.content ?? file);
      if (file.records) this.#recordsByProgram.set(entry.blake3, file.records);
      entries.push(file.records ? { ...entry, program: PROGRAM_KIND } : entry);
    }
    const snapshot = await writer.addSnapshot(entries);
    await commitRoot(writer, { kind: 'import', id: importId, blobs: [], snapshots: [snapshot] });
    await indexSnapshot(this.db, snapshot, entries);
    const stage = { name: 'extract', output: snapshot, version: EXTRACTOR_VERSION, has_gaps: false, warnings: '[]' };
    await this.db
      .insertInto('stages')
      .values({ import_id: importId, ...stage })
      .execute();
    await this.db.updateTable('imports').set({ snapshot }).where('id', '=', importId).execute();
    return entries;
  }

  /** Saves `lines` in the archive, and returns the hash of the blob. */
  async saveInventoryBlob(lines) {
    const writer = this.archive.createWriter({});
    const blake3 = await writer.addBytes(Buffer.from(`${lines.join('\n')}\n`));
    await commitRoot(writer, { kind: 'analysis', id: randomUUID(), blobs: [blake3], snapshots: [] });
    return blake3;
  }

  /** Marks the task of `subject` as running, and returns its claim. Throws if the subject has no task. */
  claimTask(subject) {
    return this.db
      .updateTable('tasks')
      .set({ state: 'running', attempt: sql`attempt + 1`, lease_expires_at: sql`now() + interval '1 hour'` })
      .where('subject', '=', subject)
      .returning(['id', 'attempt'])
      .executeTakeFirstOrThrow();
  }

  /** Completes the task of an analysis with the records of its program. */
  async runAnalysis(analysisId, { gapCount = 0 } = {}) {
    const records = this.#recordsByProgram.get((await getAnalysis(this.db, analysisId)).program);
    const lines = records.map((record) => JSON.stringify(record));
    const blake3 = await this.saveInventoryBlob(lines);
    async function* generateInventoryLines() {
      let offset = 0;
      for (const [index, record] of records.entries()) {
        const length = Buffer.byteLength(lines[index]);
        yield { record, offset, length };
        offset += length + 1;
      }
    }
    const counts = { function_count: records.length, gap_count: gapCount };
    const inventory = { output: randomUUID(), blake3, gzf: blake3, language: 'x86:LE:64:default', ...counts };
    const inventoryId = await indexInventory(this.db, inventory, generateInventoryLines());
    await finishAnalysis(this.db, await this.claimTask(analysisId), analysisId, { inventoryId });
  }

  async failAnalysis(analysisId, error = { code: 'unloadable', message: 'Ghidra has no loader.' }) {
    await finishAnalysis(this.db, await this.claimTask(analysisId), analysisId, { error });
  }

  /** Compares two analyses with the matcher. `mapPair` may change each pair before it is saved. */
  async compareAnalyses(fromId, toId, mapPair = undefined) {
    const [from, to] = [await getAnalysis(this.db, fromId), await getAnalysis(this.db, toId)];
    const { id } = await requestFunctionComparison(this.db, from, to, { priority: COMPARISON_PRIORITY.functions });
    await this.#runComparison(id, mapPair);
  }

  /** Runs comparison tasks until none is left, including those that a finished file comparison queues. */
  async runQueuedComparisons() {
    const query = this.db.selectFrom('tasks').select('subject').where('kind', '=', 'comparison').orderBy('id');
    for (let task = await query.executeTakeFirst(); task; task = await query.executeTakeFirst()) {
      await this.#runComparison(task.subject);
    }
  }

  async #runComparison(id, mapPair = (pair) => pair) {
    const { archive, db } = this;
    const [comparison, claim] = [await getComparison(db, id), await this.claimTask(id)];
    if (comparison.sides) return compareTrees({ archive, db, claim, reportProgress() {} }, id, comparison.sides);
    const summarizeProgram = (program) => this.#recordsByProgram.get(program).map(summarizeFunction);
    const pairs = await compareFunctions(
      summarizeProgram(comparison.from_program),
      summarizeProgram(comparison.to_program),
    );
    await finishFunctionComparison(db, claim, comparison, pairs.map(mapPair));
  }
}
