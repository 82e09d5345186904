import { expect, test } from 'vitest';
import { planAttachments } from '../../src/maintenance/rebuild/attachment-plan.ts';

const ARM = { language: 'ARM:LE:32:Cortex' };
const MIPS = { language: 'MIPS:BE:32:default' };
const RAW_ENTRY = { path: '', blake3: 'hash', size: 1 };
const ELF_ENTRY = { ...RAW_ENTRY, program: { format: 'elf', architecture: 'arm' } };

const createFile = (importId, importedAtMs, fields = {}) => ({
  importId,
  importedAtMs,
  entry: ELF_ENTRY,
  raw: null,
  analysisId: null,
  ...fields,
});
const createAnalysis = (id, committedAtMs, raw = null) => ({ id, program: 'hash', raw, committedAtMs });

/** Returns the analysis id for each import id. Everything counts as restored unless `restored` says otherwise. */
function planByImport(files, analyses, restored = {}) {
  const { importIds = files.map(({ importId }) => importId), analysisIds = analyses.map(({ id }) => id) } = restored;
  const attachments = planAttachments(files, analyses, {
    importIds: new Set(importIds),
    analysisIds: new Set(analysisIds),
  });
  return Object.fromEntries(attachments.map(({ import_id, analysis_id }) => [import_id, analysis_id]));
}

test('imports from before and after an upgrade each keep the analysis of their own profile', () => {
  const files = [createFile('after', 30), createFile('before', 10)];
  const analyses = [createAnalysis('new', 40), createAnalysis('old', 20)];
  expect(planByImport(files, analyses)).toEqual({ after: 'new', before: 'old' });
});

test('an analysis that was superseded does not displace its successor', () => {
  expect(planByImport([createFile('only', 10)], [createAnalysis('new', 40), createAnalysis('old', 20)])).toEqual({
    only: 'new',
  });
});

test('a raw image gets the analysis of its own language, and never that of another import', () => {
  const files = [
    createFile('mips', 20, { entry: RAW_ENTRY, raw: MIPS }),
    createFile('arm', 10, { entry: RAW_ENTRY, raw: ARM }),
  ];
  expect(planByImport(files, [createAnalysis('as-arm', 30, ARM)])).toEqual({ arm: 'as-arm' });
});

test('a raw image gets its newest analysis, even if that has another language than the import options', () => {
  const files = [createFile('only', 10, { entry: RAW_ENTRY, raw: ARM })];
  expect(planByImport(files, [createAnalysis('as-mips', 30, MIPS), createAnalysis('as-arm', 20, ARM)])).toEqual({
    only: 'as-mips',
  });
});

test('restoring one import does not change the analyses of imports that were not restored', () => {
  const files = [createFile('lost', 30), createFile('skipped', 20), createFile('intact', 10, { analysisId: 'old' })];
  const analyses = [createAnalysis('new', 40), createAnalysis('old', 15)];
  expect(planByImport(files, analyses, { importIds: ['lost'], analysisIds: ['new'] })).toEqual({ lost: 'new' });
});
