// npm run bench -- ghidra [--only small|large|next] [--set tuned|fresh] [--limit PROGRAMS]
// Compares Firmstack with analyzeHeadless on the same JDK and Ghidra. GHIDRA_INSTALL_DIR selects another Ghidra.
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { locateToolchain } from '@firmstack/ghidra';
import { withFirmstack } from './ghidra/firmstack.ts';
import { fetchProgram, fetchSmallPrograms, PROGRAM_SETS } from './ghidra/programs.ts';
import { printAgreement, printTimes } from './ghidra/report.ts';
import { PER_CORE_STRATEGY, PER_PROGRAM_STRATEGY, prepareStockGhidra, RECURSIVE_STRATEGY } from './ghidra/stock.ts';

const PROGRAMS_PER_RELEASE = 20;
const PARTS = { small: measureSmallPrograms, large: measureLargeProgram, next: measureNextRelease };

const { values: options } = parseArgs({
  options: { only: { type: 'string' }, set: { type: 'string', default: 'tuned' }, limit: { type: 'string' } },
});
const programLimit = options.limit === undefined ? undefined : Number(options.limit);
const programSet = PROGRAM_SETS[options.set];
if (!programSet || (options.only && !PARTS[options.only]) || !(programLimit === undefined || programLimit >= 1)) {
  throw new Error('Usage: ghidra.ts [--only small|large|next] [--set tuned|fresh] [--limit PROGRAMS]');
}

const toolchain = await locateToolchain();
if (toolchain.isEmulated) {
  throw new Error("Ghidra's decompiler runs under emulation. Set GHIDRA_INSTALL_DIR to a build for this architecture.");
}
const programs = await fetchSmallPrograms(programSet, programLimit);
const warmUpSet = programSet === PROGRAM_SETS.tuned ? PROGRAM_SETS.fresh : PROGRAM_SETS.tuned;
const warmUpPrograms = await fetchSmallPrograms(warmUpSet, programLimit);
const warmRunLabel = `after ${warmUpPrograms.length} other programs`;
const workingDir = await mkdtemp(join(tmpdir(), 'firmstack-bench-'));
const stockGhidra = await prepareStockGhidra(toolchain, workingDir);
/** The ways to run analyzeHeadless on several programs. `measureSmallPrograms` keeps only the faster one. */
let batchStrategies = [RECURSIVE_STRATEGY, PER_CORE_STRATEGY];

async function timeStockStrategies(strategies, inputPrograms) {
  const runs = [];
  for (const strategy of strategies) {
    runs.push({ strategy, label: strategy.label, ...(await stockGhidra.timeAnalysis(strategy, inputPrograms)) });
  }
  return runs;
}

async function measureSmallPrograms() {
  const stockRuns = await timeStockStrategies([PER_PROGRAM_STRATEGY, ...batchStrategies], programs);
  batchStrategies = [stockRuns.slice(1).sort((a, b) => a.seconds - b.seconds)[0].strategy];
  const coldRun = await withFirmstack(workingDir, (firmstack) => firmstack.timeAnalysis(programs));
  await withFirmstack(workingDir, async (firmstack) => {
    await firmstack.timeAnalysis(warmUpPrograms);
    const warmRun = await firmstack.timeAnalysis(programs);
    const firmstackRuns = { 'first pass after a start': coldRun, [warmRunLabel]: warmRun };
    printTimes(`${programs.length} small programs, ${warmRun.functionCount} functions`, stockRuns, firmstackRuns);
    await printAgreement(programs, stockRuns, warmRun);
  });
}

async function measureLargeProgram() {
  const program = programLimit ? programs[0] : await fetchProgram(programSet.large);
  const stockRuns = await timeStockStrategies([RECURSIVE_STRATEGY], [program]);
  await withFirmstack(workingDir, async (firmstack) => {
    await firmstack.timeAnalysis(warmUpPrograms);
    const warmRun = await firmstack.timeAnalysis([program]);
    printTimes(`${program.name}, ${warmRun.functionCount} functions`, stockRuns, { [warmRunLabel]: warmRun });
    await printAgreement([program], stockRuns, warmRun);
  });
}

async function measureNextRelease() {
  const olderRelease = programs.slice(0, PROGRAMS_PER_RELEASE);
  const changedProgram = olderRelease.find(({ name }) => name === programSet.changed) ?? olderRelease[0];
  const updatedProgram = await fetchProgram(changedProgram.source, 'trixie');
  const newerRelease = olderRelease.with(olderRelease.indexOf(changedProgram), updatedProgram);
  const stockRuns = await timeStockStrategies(batchStrategies, newerRelease);
  await withFirmstack(workingDir, async (firmstack) => {
    await firmstack.timeAnalysis(olderRelease);
    const run = await firmstack.timeAnalysis(newerRelease, { expectedReusedCount: newerRelease.length - 1 });
    const title = `A next release of ${newerRelease.length} programs in which ${changedProgram.name} changed`;
    printTimes(title, stockRuns, { 'after the previous release': run });
  });
}

try {
  console.log(`Ghidra ${toolchain.ghidra.version}, JDK ${toolchain.jdk.version}, set "${options.set}"`);
  console.log(`${availableParallelism()} cores, ${cpus()[0]?.model}`);
  if (programLimit) console.log('With --limit this is a smoke test, and a small program replaces the large one.');
  await stockGhidra.warmCaches(warmUpPrograms[0]);
  for (const runPart of options.only ? [PARTS[options.only]] : Object.values(PARTS)) await runPart();
} finally {
  await rm(workingDir, { recursive: true, force: true });
}
