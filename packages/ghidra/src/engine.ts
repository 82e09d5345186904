import { addAbortListener } from 'node:events';
import { link, mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { getErrorMessage, hasErrorCode, type RawImage } from '@firmstack/model';
import type { Sandbox } from '@firmstack/runtime/sandbox';
import {
  createAnalysisTimeoutError,
  createCancelledError,
  createInvalidOutputError,
  createSelfTestError,
  isRecoverableError,
} from './errors.ts';
import { Jvm } from './jvm.ts';
import type { JvmLimits } from './jvm-options.ts';
import { type AnalysisLimits, getDefaultLimits } from './limits.ts';
import {
  assertDirectoryContents,
  DATABASE_FILE,
  digestFile,
  INVENTORY_FILE,
  OUTPUT_SCHEMA_VERSION,
  type ProgramSummary,
  RECEIPT_FILE,
  type Receipt,
  readReceipt,
  summarySchema,
  verifyInventory,
} from './outputs.ts';
import { getAnalysisProfile, normalizeRawImage } from './profile.ts';
import type { ProgressListener, Segment } from './protocol.ts';
import type { Toolchain } from './toolchain.ts';

/** `done` and `total` are function counts. `total` is 0 while it is unknown. */
interface AnalysisProgress {
  phase: 'analyzing' | 'decompiling' | 'saving' | 'verifying';
  done: number;
  total: number;
}

/** `programFile` is inside `EngineOptions.dir`. `segments` are in address order and require `raw`. */
type AnalysisInput = { programFile: string } | { segments: Segment[] };

type AnalysisRequest = AnalysisInput & {
  /** A subdirectory of `EngineOptions.dir`. Its existing contents are deleted. */
  outputDir: string;
  raw?: RawImage;
  limits: AnalysisLimits;
  signal?: AbortSignal;
  onProgress?: (progress: AnalysisProgress) => void;
};

interface EngineOptions {
  toolchain: Toolchain;
  sandbox: Sandbox;
  /** The scratch directory for all inputs and outputs. Its subdirectory `jvm` is reserved for the JVM's own files. */
  dir: string;
  /** The number of programs after which a JVM is replaced, which bounds Ghidra's resource leaks. */
  programsPerJvm?: number;
}

/** The longest delay that `setTimeout` accepts. With a longer one, the timer fires immediately. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * The long-lived Ghidra instance of one analysis slot. Calls run serially, because concurrent analyses in one JVM race
 * on Ghidra's caches.
 */
export class GhidraEngine {
  readonly #options: Required<EngineOptions>;
  readonly #jvmHomeDir: string;
  readonly #closeController = new AbortController();
  #jvm?: Jvm;
  #jvmProgramCount = 0;
  /** Resolves when all calls that have been made so far have settled. */
  #queueTail: Promise<void> = Promise.resolve();

  constructor({ toolchain, sandbox, dir, programsPerJvm = 1000 }: EngineOptions) {
    this.#options = { toolchain, sandbox, dir: resolve(dir), programsPerJvm };
    this.#jvmHomeDir = resolve(dir, 'jvm');
  }

  /** Starts the JVM and runs its self-test in advance. An analysis with another `maxHeapBytes` restarts the JVM. */
  warmUp(limits?: JvmLimits): Promise<void> {
    return this.#withJvm(limits, undefined, async () => {});
  }

  analyze(request: AnalysisRequest): Promise<Receipt> {
    return this.#withJvm(request.limits, request.signal, async (jvm, signal) => {
      const { raw, limits, onProgress } = request;
      const outputDir = resolve(request.outputDir);
      const [inventoryFile, databaseFile] = [join(outputDir, INVENTORY_FILE), join(outputDir, DATABASE_FILE)];
      const startPhase = (phase: AnalysisProgress['phase'], done: number, total: number): ProgressListener => {
        onProgress?.({ phase, done, total });
        return (counts) => onProgress?.({ phase, done: counts.done, total: counts.total });
      };
      this.#jvmProgramCount++;
      await recreateEmptyDir(outputDir);
      const { summary, analyzerFailures } = await this.#runAutoAnalysis(jvm, request, startPhase('analyzing', 0, 0));
      const { functionCount } = summary;

      const timeoutSeconds = Math.ceil(Math.min(limits.functionTimeoutMs, MAX_TIMER_MS - 1000) / 1000);
      const inventoryParams = { file: inventoryFile, threadCount: limits.maxCpu, timeoutSeconds };
      await jvm.call('writeInventory', inventoryParams, startPhase('decompiling', 0, functionCount));
      startPhase('saving', functionCount, functionCount);
      await jvm.call('saveDatabase', { file: databaseFile });

      startPhase('verifying', functionCount, functionCount);
      await assertDirectoryContents(outputDir, [INVENTORY_FILE, DATABASE_FILE]);
      const [gaps] = await Promise.all([
        verifyInventory(inventoryFile, summary, signal),
        verifyDatabase(jvm, databaseFile, summary),
      ]);
      const receipt: Receipt = {
        schema: OUTPUT_SCHEMA_VERSION,
        profileId: getAnalysisProfile(this.#options.toolchain, raw).id,
        sourceDigest: this.#options.toolchain.sourceDigest,
        ...summary,
        gaps,
        analyzerFailures,
        files: { [INVENTORY_FILE]: await digestFile(inventoryFile), [DATABASE_FILE]: await digestFile(databaseFile) },
      };
      await writeFile(join(outputDir, RECEIPT_FILE), `${JSON.stringify(receipt, null, 2)}\n`, { flag: 'wx' });
      return receipt;
    });
  }

  /** Verifies the files in `outputDir` and the reopened database against the receipt. Throws `output_invalid`. */
  verify(outputDir: string, signal?: AbortSignal, limits?: JvmLimits): Promise<Receipt> {
    return this.#withJvm(limits, signal, async (jvm) => {
      const receipt = await readReceipt(outputDir);
      await verifyDatabase(jvm, resolve(outputDir, DATABASE_FILE), summarySchema.parse(receipt));
      return receipt;
    });
  }

  async close(): Promise<void> {
    this.#closeController.abort();
    await this.#queueTail;
    await this.#jvm?.stop(createCancelledError());
    await rm(this.#jvmHomeDir, { recursive: true, force: true });
  }

  async #runAutoAnalysis(jvm: Jvm, request: AnalysisRequest, onProgress: ProgressListener) {
    // Ghidra derives names from the file name, and searches the file's directory for libraries and debug files.
    const inputDir = join(this.#jvmHomeDir, 'input');
    await recreateEmptyDir(inputDir);
    const segments = await linkInputFiles(request, inputDir);
    const { analysisTimeoutMs, maxCpu } = request.limits;
    const handleTimeout = () => void jvm.stop(createAnalysisTimeoutError(analysisTimeoutMs));
    const timer = setTimeout(handleTimeout, Math.min(analysisTimeoutMs, MAX_TIMER_MS));
    try {
      const input = request.raw
        ? { raw: { ...normalizeRawImage(request.raw), segments } }
        : { file: getInputFile(inputDir, 0) };
      return await jvm.call('analyzeProgram', { ...input, threadCount: maxCpu }, onProgress);
    } finally {
      clearTimeout(timer);
      await rm(inputDir, { recursive: true, force: true });
    }
  }

  /**
   * Runs `operation` after all earlier calls. An abort or an unrecoverable error kills the JVM, because only that
   * interrupts every Ghidra operation and discards all of its state.
   */
  #withJvm<T>(
    limits: JvmLimits | undefined,
    callerSignal: AbortSignal | undefined,
    operation: (jvm: Jvm, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const signal = AbortSignal.any([this.#closeController.signal, ...(callerSignal ? [callerSignal] : [])]);
    const stopJvm = () => this.#jvm?.stop(createCancelledError());
    const earlierCalls = this.#queueTail;
    const result = waitUnlessAborted(earlierCalls, signal).then(async () => {
      if (signal.aborted) throw createCancelledError(signal.reason);
      using _abortListener = addAbortListener(signal, () => void stopJvm());
      try {
        return await operation(await this.#getOrStartJvm(limits, signal), signal);
      } catch (error) {
        if (!isRecoverableError(error)) await stopJvm();
        throw signal.aborted ? createCancelledError(signal.reason) : error;
      }
    });
    this.#queueTail = Promise.allSettled([earlierCalls, result]).then(() => {});
    return result;
  }

  async #getOrStartJvm(requestedLimits: JvmLimits | undefined, signal: AbortSignal): Promise<Jvm> {
    const currentJvm = this.#jvm;
    const { maxHeapBytes } =
      requestedLimits ?? currentJvm?.limits ?? getDefaultLimits({ programBytes: 0, workerCount: 1 });
    const isBelowProgramLimit = this.#jvmProgramCount < this.#options.programsPerJvm;
    if (currentJvm?.isAlive && isBelowProgramLimit && currentJvm.limits.maxHeapBytes === maxHeapBytes)
      return currentJvm;

    await currentJvm?.stop(createCancelledError());
    await recreateEmptyDir(this.#jvmHomeDir);
    signal.throwIfAborted();
    this.#jvmProgramCount = 0;
    this.#jvm = new Jvm({ ...this.#options, homeDir: this.#jvmHomeDir, limits: { maxHeapBytes } });
    await runSelfTest(this.#jvm);
    return this.#jvm;
  }
}

const getInputFile = (inputDir: string, index: number) => join(inputDir, index === 0 ? 'program' : `segment${index}`);

/** Hard-links the input into `inputDir` under fixed names. */
function linkInputFiles(input: AnalysisInput, inputDir: string): Promise<Segment[]> {
  const segments = 'segments' in input ? input.segments : [{ file: input.programFile }];
  return Promise.all(
    segments.map(async (segment, index) => {
      const file = getInputFile(inputDir, index);
      await link(await realpath(segment.file), file);
      return { ...segment, file };
    }),
  );
}

/** Resolves when `promise` resolves or `signal` aborts. */
async function waitUnlessAborted(promise: Promise<void>, signal: AbortSignal): Promise<void> {
  const aborted = Promise.withResolvers<unknown>();
  using _listener = addAbortListener(signal, aborted.resolve);
  await Promise.race([promise, aborted.promise]);
}

async function runSelfTest(jvm: Jvm): Promise<void> {
  const { demangled, decompiled } = await jvm.call('runSelfTest', {}).catch((error) => {
    throw hasErrorCode(error, 'ghidra_failed') ? createSelfTestError(getErrorMessage(error)) : error;
  });
  if (demangled.trim() !== 'self::test(int)') throw createSelfTestError(`the demangler returned "${demangled}"`);
  if (!decompiled.includes('1234 = 0x2a;')) throw createSelfTestError(`the decompiler returned "${decompiled}"`);
}

async function verifyDatabase(jvm: Jvm, databaseFile: string, expectedSummary: ProgramSummary): Promise<void> {
  const summary = await jvm.call('summarizeDatabase', { file: databaseFile }).catch((error) => {
    const isUnreadable = isRecoverableError(error) || hasErrorCode(error, 'ghidra_failed');
    throw isUnreadable ? createInvalidOutputError(`${DATABASE_FILE} cannot be opened`, error) : error;
  });
  if (!isDeepStrictEqual(summary, expectedSummary)) {
    throw createInvalidOutputError(`the reopened ${DATABASE_FILE} does not contain the symbols that were exported`);
  }
}

async function recreateEmptyDir(dir: string): Promise<void> {
  await rm(dir, { recursive: true, force: true });
  await mkdir(dir, { recursive: true });
}
