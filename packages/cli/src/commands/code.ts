import { Option } from '@commander-js/extra-typings';
import type { FunctionSummary, Import, Program } from '@firmstack/api';
import { isAddress } from '@firmstack/model/addresses';
import { FirmstackError } from '@firmstack/model/errors';
import { createCommand, normalizeEntryPath } from '../command.ts';
import { type Connection, resolveConnection } from '../connection.ts';
import { readResponseBody, writeAtomically, writeNewFile } from '../download.ts';
import { AmbiguousReferenceError, createBadInputError, createNotFoundError } from '../errors.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { isAnalysisPending, pollUntilDone, startAnalyses, toProgressRow } from '../polling.ts';
import { resolveImport } from '../references.ts';
import {
  applyStyle,
  formatCount,
  formatHeaderRow,
  formatTable,
  type Line,
  printResult,
  printWarning,
  splitLines,
} from '../terminal.ts';

const MAX_SUGGESTIONS = 5;

export const codeCommand = createCommand('code')
  .description("list an import's programs or a program's functions, or print their decompiled C")
  .argument('<import>')
  .argument('[program]', 'a path or path suffix; a skipped program is analyzed first', normalizeEntryPath)
  .argument('[function]', 'a name or an address')
  .option('--asm', "print the function's disassembly instead")
  .addOption(new Option('--all', 'print the C of every function').conflicts(['asm', 'gzf']))
  .option('--gzf <file>', "save the program's Ghidra database")
  .action(async (importReference, programPath, functionReference, options) => {
    if (options.asm && functionReference === undefined) {
      throw createBadInputError('--asm requires a program and a function.');
    }
    if ((options.all || options.gzf) && (programPath === undefined || functionReference !== undefined)) {
      throw createBadInputError('--all and --gzf require a program and do not accept a function.');
    }
    const connection = await resolveConnection(options);
    const importRecord = await resolveImport(connection, importReference);
    // Before extraction, `listPrograms` returns a misleading empty list, whereas `listFiles` fails with the reason.
    if (!importRecord.snapshot) await connection.call('listFiles', { id: importRecord.id, limit: 1 });
    const programs = await connection.listItems('listPrograms', { id: importRecord.id });
    if (programPath === undefined) {
      return printResult(options, { items: programs }, () => formatProgramTable(programs, importRecord));
    }

    const program = resolveProgram(programs, programPath, importRecord);
    const { analysisId, gapCount } = await ensureAnalysis(connection, importRecord, program);
    if (options.gzf) {
      await writeAtomically(options.gzf, {}, async (temporaryPath) => {
        const response = await connection.fetch('getGzf', { id: analysisId });
        await writeNewFile(temporaryPath, readResponseBody(connection, response));
      });
      printResult(options, { target: options.gzf }, ({ target }) => [`Saved ${target}`]);
    } else if (options.all) {
      const code = await (await connection.fetch('getSource', { id: analysisId })).text();
      if (gapCount) {
        process.exitCode = EXIT_CODES.incomplete;
        printWarning(`${formatCount(gapCount, 'function')} could not be decompiled.`);
      }
      printResult(options, { analysis_id: analysisId, code }, () => splitLines(code));
    } else if (functionReference === undefined) {
      const functions = await connection.listItems('listFunctions', { id: analysisId });
      printResult(options, { analysis_id: analysisId, items: functions }, () => formatFunctionTable(functions));
    } else {
      const address = await resolveFunctionAddress(connection, analysisId, functionReference);
      const functionDetail = await connection.call('getFunction', { id: analysisId, address });
      const text = options.asm ? functionDetail.disassembly : functionDetail.code;
      if (text === null) {
        process.exitCode = EXIT_CODES.incomplete;
        printWarning(
          `${functionDetail.name} was not decompiled (${functionDetail.error ?? functionDetail.status}). --asm prints its disassembly.`,
        );
      }
      printResult(options, { analysis_id: analysisId, ...functionDetail }, () =>
        text === null ? [] : splitLines(text.trim()),
      );
    }
  });

/** Matches by full path, then by path suffix. An upload that is itself a program matches by the import's name. */
function resolveProgram(programs: Program[], requestedPath: string, { name }: Import): Program {
  const exactMatch = programs.find(({ path }) => path === requestedPath || (path === '' && name === requestedPath));
  const matches = exactMatch ? [exactMatch] : programs.filter(({ path }) => path.endsWith(`/${requestedPath}`));
  const [firstMatch] = matches;
  if (!firstMatch) {
    throw createNotFoundError(`"${name}" has no program "${requestedPath}". Omit the argument to list the programs.`);
  }
  if (matches.length === 1) return firstMatch;
  const choices = matches.map(({ path }) => path);
  throw new AmbiguousReferenceError(
    `Several programs match "${requestedPath}". Specify one by its full path.`,
    choices,
  );
}

/** Starts the analysis of `program` if it was skipped, and waits for it. Throws if it failed or was cancelled. */
async function ensureAnalysis(connection: Connection, { id, name }: Import, program: Program) {
  if (program.state === 'skipped') await startAnalyses(connection, id, [program.path]);
  const { state, analysis_id, gap_count, error } =
    program.state === 'completed' ? program : await waitForAnalysis(connection, id, program);
  if (state === 'completed' && analysis_id) return { analysisId: analysis_id, gapCount: gap_count };
  const reason = `The analysis of "${program.path || name}" is in state ${state}${error ? ` (${error.message})` : ''}.`;
  throw new FirmstackError('not_analysed', `${reason} Run \`firmstack retry ${id}\`.`);
}

function waitForAnalysis(connection: Connection, importId: string, program: Program): Promise<Program> {
  return pollUntilDone<Program>(async () => {
    const programs = await connection.listItems('listPrograms', { id: importId });
    const currentProgram = programs.find(({ path }) => path === program.path);
    if (!currentProgram || !isAnalysisPending(currentProgram)) return { result: currentProgram ?? program };
    return { progressRows: [toProgressRow(await connection.call('getImport', { id: importId }))] };
  });
}

/** If `reference` is both a function name and a valid hexadecimal address, such as `add`, the name takes precedence. */
async function resolveFunctionAddress(connection: Connection, analysisId: string, reference: string): Promise<string> {
  const candidates = await connection.listItems('listFunctions', { id: analysisId, q: reference });
  const matches = candidates.filter(({ name, original_name }) => name === reference || original_name === reference);
  if (matches.length > 1) {
    const choices = matches.map(({ address, name }) => `${address}  ${name}`);
    throw new AmbiguousReferenceError(
      `Several functions are named "${reference}". Specify one by its address.`,
      choices,
    );
  }
  if (matches[0]) return matches[0].address;
  if (isAddress(reference)) return reference;
  const suggestions = candidates.slice(0, MAX_SUGGESTIONS).map(({ name }) => name);
  const hint =
    suggestions.length > 0 ? `Did you mean ${suggestions.join(' or ')}?` : 'Omit the argument to list the functions.';
  throw createNotFoundError(`The program has no function "${reference}". ${hint}`);
}

function formatProgramTable(programs: Program[], { name }: Import): Line[] {
  if (programs.length === 0) return ['No programs. To analyze a raw image, import it with --language.'];
  const rows = programs.map(({ state, architecture, function_count, gap_count, path }) => [
    state === 'failed' ? applyStyle('red', state) : state,
    architecture,
    `${function_count ?? ''}${gap_count ? ` (${gap_count} not decompiled)` : ''}`,
    path || name,
  ]);
  return formatTable([formatHeaderRow('STATE', 'ARCHITECTURE', 'FUNCTIONS', 'PATH'), ...rows], {
    rightAlignedColumns: [2],
  });
}

function formatFunctionTable(functions: FunctionSummary[]): Line[] {
  const rows = functions.map(({ address, size, status, name }) => [
    address,
    String(size),
    status === 'ok' ? '' : applyStyle('yellow', status),
    name,
  ]);
  return formatTable([formatHeaderRow('ADDRESS', 'SIZE', '', 'NAME'), ...rows], { rightAlignedColumns: [1] });
}
