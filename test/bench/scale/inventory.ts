import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { openAnalysisCache } from '../matching/analysis-cache.ts';
import { fetchStrippedFile, PROGRAM_PAIRS } from '../matching/pairs.ts';

export const FUNCTION_COUNT = 125_000;
/** In an edited inventory, one in this many functions differs. */
export const EDIT_INTERVAL = 20;

/** Records with longer JSON are truncated, so that an inventory of `FUNCTION_COUNT` functions is about 512 MiB. */
const MAX_RECORD_LENGTH = 14_000;
const TRUNCATED_LINE_COUNT = 40;
/** The distance between the addresses of consecutive copies of a template. */
const COPY_STRIDE_BYTES = 0x100000;
const ADDRESS_PATTERN = /(?<![0-9a-f])((?:00)?1[0-9a-f]{5})(?![0-9a-f])/;
const INSTRUCTIONS_PLACEHOLDER = '<extra instructions>';

function truncateRecord({ identity, code, disassembly, ...record }) {
  const truncateLines = (text) => text.split('\n', TRUNCATED_LINE_COUNT).join('\n');
  const references = identity.references.filter((reference) => reference.at < TRUNCATED_LINE_COUNT);
  const pieces = identity.pieces.filter((instructionIndex) => instructionIndex < TRUNCATED_LINE_COUNT);
  return {
    ...record,
    code: truncateLines(code),
    disassembly: truncateLines(disassembly),
    identity: { ...identity, instructions: truncateLines(identity.instructions), references, pieces },
  };
}

/** Splits a record's JSON into `fragments`. Those at `addressIndexes` are addresses, which each copy relocates. */
function createTemplate(record, { codeOnly }) {
  const identity = { ...record.identity, instructions: record.identity.instructions + INSTRUCTIONS_PLACEHOLDER };
  const overrides = codeOnly ? { identity: null, disassembly: '' } : { identity };
  const name = `FUN_${record.address}`;
  const code = record.code?.replace(record.name, name) ?? null;
  const fragments = JSON.stringify({ ...record, name, named: false, code, ...overrides }).split(ADDRESS_PATTERN);
  const referencesJson = JSON.stringify(identity.references);
  // `split` puts the matches at odd indexes. A six-digit match that no reference targets is a constant.
  const isAddress = (fragment, index) =>
    index % 2 === 1 && (fragment.length === 8 || referencesJson.includes(`"${fragment}"`));
  const addressIndexes = fragments.flatMap((fragment, index) => (isAddress(fragment, index) ? index : []));
  return { address: record.address, fragments, addressIndexes };
}

/** Returns a template for each function of liblua 5.3. With `codeOnly`, they have no identity and no disassembly. */
export async function loadFunctionTemplates({ codeOnly = false } = {}) {
  await using analysisCache = await openAnalysisCache();
  const { functions } = await analysisCache.getAnalysis(await fetchStrippedFile(PROGRAM_PAIRS['lua-5.3-5.4'][0]));
  return functions
    .filter((record) => record.identity?.instructions)
    .map((record) => (JSON.stringify(record).length < MAX_RECORD_LENGTH ? record : truncateRecord(record)))
    .map((record) => createTemplate(record, { codeOnly }));
}

/**
 * Writes the inventory of a large stripped program that consists of copies of `templates`, and returns its
 * `functionDigest`. Three quarters of the functions get a constant that is unique to their copy, and the others are
 * identical in every copy. `addressShift` is added to all addresses. With `isEdited`, one in `EDIT_INTERVAL` functions
 * has an additional instruction.
 */
export async function writeInventory(file, templates, { functionCount, addressShift = 0, isEdited = false }) {
  const digest = createHash('sha256');
  function* generateCopies() {
    for (let functionIndex = 0, copyIndex = 0; functionIndex < functionCount; copyIndex++) {
      const relocateAddress = (hex) =>
        (Number.parseInt(hex, 16) + copyIndex * COPY_STRIDE_BYTES + addressShift)
          .toString(16)
          .padStart(hex.length, '0');
      const copiedTemplates = templates.slice(0, functionCount - functionIndex);
      const lines = copiedTemplates.map(({ address, fragments, addressIndexes }, templateIndex) => {
        const relocatedFragments = [...fragments];
        for (const index of addressIndexes) relocatedFragments[index] = relocateAddress(fragments[index]);
        const uniqueInstruction = templateIndex % 4 === 0 ? '' : `\\nCMP EAX,0x${copyIndex.toString(16)}`;
        const editInstruction = functionIndex++ % EDIT_INTERVAL === 0 && isEdited ? '\\nINC EAX' : '';
        digest.update(`${relocateAddress(address)} FUN_${relocateAddress(address)}\n`);
        return `${relocatedFragments.join('').replace(INSTRUCTIONS_PLACEHOLDER, uniqueInstruction + editInstruction)}\n`;
      });
      yield lines.join('');
    }
  }
  await pipeline(generateCopies(), createWriteStream(file));
  return digest.digest('hex');
}
