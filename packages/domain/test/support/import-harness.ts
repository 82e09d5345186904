import { randomUUID } from 'node:crypto';
import { EXTRACTOR_VERSION, hashBlake3 } from '@firmstack/model';
import { sql } from 'kysely';
import { beforeEach, expect } from 'vitest';
import { finishAnalysis } from '../../src/analyses/subscriptions.ts';
import { failPreparation, finishPreparation } from '../../src/imports/lifecycle.ts';
import { getImportOverview } from '../../src/imports/overview.ts';
import { findPrograms } from '../../src/imports/preparation/program-selection.ts';
import { getImport } from '../../src/imports/records.ts';
import { saveStages } from '../../src/imports/stage-results.ts';
import { insertImports } from '../../src/imports/submissions.ts';
import { indexSnapshot } from '../../src/snapshots/indexing.ts';
import { claimSubjectTask, TEST_ERROR } from './task-harness.ts';

const DEFAULT_OPTIONS = { product: null, version: null, partial: false, analyze: 'all', media: false, raw: null };

export function createSubmission({ options = {}, idempotencyKey = null, fileCount = 1 } = {}) {
  const uploads = Array.from({ length: fileCount }, () => {
    const id = randomUUID();
    return { id, name: 'firmware.bin', blake3: hashBlake3(id), size: 100 };
  });
  return { requestId: randomUUID(), idempotencyKey, options: { ...DEFAULT_OPTIONS, ...options }, uploads };
}

/** Returns a tree with a text file and an ELF program at each of `programPaths`. Equal paths have equal contents. */
function createEntries(programPaths) {
  const createFileEntry = (path) => ({ path, type: 'file', status: 'ok', size: 10, blake3: hashBlake3(path) });
  const program = { format: 'elf', architecture: 'arm' };
  return [createFileEntry('notes.txt'), ...programPaths.map((path) => ({ ...createFileEntry(path), program }))];
}

/** Drives imports through their states with the domain's functions, in place of the consumers. */
export class ImportHarness {
  #db;

  constructor(db) {
    this.#db = db;
  }

  /** Returns the id of a new queued import. */
  async submitImport(options = {}) {
    const [upload] = await insertImports(this.#db, createSubmission({ options }));
    return upload.id;
  }

  /** Indexes a tree with `programPaths`, saves the stages of a preparation, and returns the snapshot and programs. */
  async saveExtraction(id, programPaths, { hasGaps = false } = {}) {
    const { blake3, options } = await getImport(this.#db, id);
    const entries = createEntries(programPaths);
    const snapshot = hashBlake3(JSON.stringify(entries));
    await indexSnapshot(this.#db, snapshot, entries);
    await saveStages(this.#db, id, [
      { name: 'retain', output: blake3, has_gaps: false, warnings: [] },
      { name: 'extract', output: snapshot, version: EXTRACTOR_VERSION, has_gaps: hasGaps, warnings: [] },
    ]);
    return { snapshot, programs: findPrograms(entries, options) };
  }

  /** Runs the queued preparation of an import to its end. `claim` defaults to a new claim. */
  async finishPreparation(id, programPaths = [], { hasGaps = false, claim = undefined } = {}) {
    const taskClaim = claim ?? (await claimSubjectTask(this.#db, id));
    const { snapshot, programs } = await this.saveExtraction(id, programPaths, { hasGaps });
    await this.#db.transaction().execute((trx) => finishPreparation(trx, taskClaim, id, snapshot, programs));
  }

  /** Returns the id of a new import whose preparation has finished. */
  async createPreparedImport(programPaths = [], options = {}) {
    const id = await this.submitImport(options);
    await this.finishPreparation(id, programPaths);
    return id;
  }

  /** Returns the id of a new import whose analyses have all completed. */
  async createCompletedImport(programPaths = []) {
    const id = await this.createPreparedImport(programPaths);
    for (const { path, state } of await this.listPrograms(id)) {
      if (state === 'waiting') await this.completeAnalysis(id, path);
    }
    return id;
  }

  /** Returns the id of a new import whose preparation has failed with `TEST_ERROR`. */
  async createFailedImport() {
    const id = await this.submitImport();
    await failPreparation(this.#db, await claimSubjectTask(this.#db, id), id, TEST_ERROR);
    return id;
  }

  /** Ends the analysis of the program at `path` with a result of 10 functions. */
  async completeAnalysis(id, path, { gapCount = 0, analyzerFailures = [] } = {}) {
    const hash = hashBlake3(randomUUID());
    const inventory = await this.#db
      .insertInto('inventories')
      .values({
        output: hash,
        blake3: hash,
        gzf: hash,
        language: 'ARM:LE:32:v8',
        function_count: 10,
        gap_count: gapCount,
        analyzer_failures: JSON.stringify(analyzerFailures),
      })
      .returning('id')
      .executeTakeFirstOrThrow();
    await this.#finishAnalysis(id, path, { inventoryId: inventory.id });
  }

  failAnalysis(id, path) {
    return this.#finishAnalysis(id, path, { error: TEST_ERROR });
  }

  getOverview(id) {
    return getImportOverview(this.#db, id);
  }

  async getState(id) {
    return (await this.getOverview(id)).current_state;
  }

  async listStageNames(id) {
    return (await this.getOverview(id)).stages.map(({ name }) => name).toSorted();
  }

  listPrograms(id) {
    return this.#db.selectFrom('programs').selectAll().where('import_id', '=', id).orderBy('path').execute();
  }

  /** Returns the stored state of each program, keyed by path. */
  async getProgramStates(id) {
    return Object.fromEntries((await this.listPrograms(id)).map(({ path, state }) => [path, state]));
  }

  async getAnalysisId(id, path) {
    return (await this.listPrograms(id)).find((program) => program.path === path).analysis_id;
  }

  /** Returns every row that belongs to the import, to its jobs or to its analyses, as sorted JSON texts. */
  async dumpRows(id) {
    const { rows } = await sql`
      with subjects as (
        select ${id}::uuid as id
        union select analysis_id from programs where import_id = ${id}
        union select id from jobs where import_id = ${id}
      )
      select to_json(imports)::text as json from imports where id = ${id}
      union all select to_json(stages)::text from stages where import_id = ${id}
      union all select to_json(programs)::text from programs where import_id = ${id}
      union all select to_json(jobs)::text from jobs where import_id = ${id}
      union all select to_json(analyses)::text from analyses where id in (table subjects)
      union all select to_json(tasks)::text from tasks where subject in (table subjects)
      union all select to_json(attempts)::text from attempts where subject in (table subjects)
      order by 1`.execute(this.#db);
    return rows.map(({ json }) => json);
  }

  /**
   * Creates unrelated imports before each test of the file, and fails the test if any of their rows has changed after
   * it. `createImports` returns their ids, and defaults to one import in each stored state except `cancelled`.
   */
  registerUnrelatedImportsCheck(createImports = () => this.#createUnrelatedImports()) {
    beforeEach(async () => {
      const ids = await createImports();
      const dumpAllRows = () => Promise.all(ids.map((id) => this.dumpRows(id)));
      const expectedRows = await dumpAllRows();
      return async () => expect(await dumpAllRows(), 'rows of unrelated imports').toEqual(expectedRows);
    });
  }

  #createUnrelatedImports() {
    return Promise.all([
      this.submitImport(),
      this.createPreparedImport(['unrelated-waiting']),
      this.createCompletedImport(['unrelated-completed']),
      this.createFailedImport(),
    ]);
  }

  async #finishAnalysis(id, path, result) {
    const analysisId = await this.getAnalysisId(id, path);
    await finishAnalysis(this.#db, await claimSubjectTask(this.#db, analysisId), analysisId, result);
  }
}
