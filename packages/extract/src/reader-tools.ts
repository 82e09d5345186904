import { statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { FirmstackError, KiB } from '@firmstack/model';
import { execa } from 'execa';
import { MappedSource } from './bytes/mapped-source.ts';
import { BufferSource, type ByteSource } from './bytes/source.ts';
import { type ExtractionError, toExtractionError } from './errors.ts';
import type { ExtractionBudget } from './limits.ts';
import type { ScratchSpace } from './scratch-space.ts';

interface CommandOptions {
  /** Standard input. */
  input?: ByteSource | Iterable<Buffer>;
  /** Keeps standard output, which must be small, in memory instead of on disk. */
  isOutputSecret?: boolean;
}

interface CommandResult {
  /** Standard output. */
  output: ByteSource;
  exitCode: number;
  /** The last `MAX_STDERR_LENGTH` characters of standard error. */
  stderr: string;
}

/** The bytes of a stream up to its first input error. */
interface CopiedStream {
  output: ByteSource;
  error?: ExtractionError;
}

const MAX_STDERR_LENGTH = 16 * KiB;
const RESOURCE_ERROR_PATTERN = /: (No space left on device|Disk quota exceeded|Cannot allocate memory)$|^MemoryError$/m;
const CRASH_SIGNALS = ['SIGSEGV', 'SIGABRT', 'SIGFPE'];

/** Scratch space and external commands for one reader. Temporary files are removed when the reader returns. */
export class ReaderTools {
  readonly cpuCount: number;
  readonly #scratch: ScratchSpace;
  readonly #budget: ExtractionBudget;
  readonly #temporaryFiles: string[] = [];

  constructor(scratch: ScratchSpace, budget: ExtractionBudget, cpuCount: number) {
    this.#scratch = scratch;
    this.#budget = budget;
    this.cpuCount = cpuCount;
  }

  /** Copies `bytes` to scratch space, so that their memory can be released. */
  storeBytes(bytes: Buffer): ByteSource {
    const { output, write } = this.createWriter();
    write(bytes);
    return output;
  }

  /** Returns an empty source in scratch space, and a function that appends to it. */
  createWriter(): { output: ByteSource; write(chunk: Buffer): void } {
    const output = new MappedSource(0);
    const write = (chunk: Buffer) => {
      this.#budget.reserveExpandedBytes(chunk.length);
      this.#scratch.appendToDataFile(output, chunk);
      this.#budget.addProgress(chunk.length);
    };
    return { output, write };
  }

  /** Copies `stream` to scratch space for random access. */
  async copyStreamToScratch(stream: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<CopiedStream> {
    const { output, write } = this.createWriter();
    try {
      for await (const chunk of stream) write(chunk);
      return { output };
    } catch (error) {
      return { output, error: toExtractionError(error) };
    }
  }

  /**
   * Returns the path of a file with the bytes of `source`: its backing file if `source` spans all of it, and otherwise
   * a temporary sparse copy.
   */
  materializeFile(source: ByteSource): string {
    const location = source.getFileLocation();
    if (location?.offset === 0 && statSync(location.file).size === source.size) return location.file;
    const path = this.#scratch.createTemporaryFile(source);
    this.#temporaryFiles.push(path);
    return path;
  }

  /**
   * Runs `command`. A nonzero exit code or a crash is returned as a result, since invalid input can cause both. Throws
   * a host error if the command is missing, is killed, or runs out of disk space or memory.
   */
  async runCommand(
    command: string,
    args: string[],
    { input, isOutputSecret }: CommandOptions = {},
  ): Promise<CommandResult> {
    const stdin = input ? 'pipe' : 'ignore';
    const child = execa(command, args, { stdin, buffer: false, reject: false, killSignal: 'SIGKILL' });
    let stderr = '';
    let firstError: unknown;
    const onError = (error: unknown) => {
      firstError ??= error;
      child.kill();
    };
    child.stderr.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(-MAX_STDERR_LENGTH);
    });
    // A command may close its input at the end of its format, so write errors are ignored. Read errors go to `onError`.
    const stdinPipeline =
      input && child.stdin && pipeline(Readable.from(readInput(input, onError)), child.stdin).catch(() => {});
    const stdout = await (isOutputSecret ? readIntoMemory(child.stdout) : this.copyStreamToScratch(child.stdout)).catch(
      onError,
    );
    if (stdout?.error) onError(stdout.error);
    const result = await child;
    await stdinPipeline;
    if (!stdout || firstError) throw firstError;
    throwOnHostError(command, result, stderr);
    return { output: stdout.output, exitCode: result.exitCode ?? 128, stderr: stderr.trim() };
  }

  removeTemporaryFiles(): void {
    for (const path of this.#temporaryFiles.splice(0)) this.#scratch.removeTemporaryFile(path);
  }
}

async function readIntoMemory(stream: Readable): Promise<CopiedStream> {
  return { output: new BufferSource(Buffer.concat(await stream.toArray())) };
}

/** Yields the chunks of `input`. Only errors from reading it go to `onError`, not those thrown into the generator. */
function* readInput(input: ByteSource | Iterable<Buffer>, onError: (error: unknown) => void): Generator<Buffer> {
  const chunks = (Symbol.iterator in input ? input : input.readChunks(256 * KiB))[Symbol.iterator]();
  for (;;) {
    let next: IteratorResult<Buffer>;
    try {
      next = chunks.next();
    } catch (error) {
      return onError(error);
    }
    if (next.done) return;
    yield next.value;
  }
}

function throwOnHostError(
  command: string,
  result: { exitCode?: number; signal?: string; code?: string },
  stderr: string,
) {
  if (result.code === 'ENOENT') {
    throw new FirmstackError('tool_missing', `${command} is not installed. Run "npm start" to install it, and retry.`);
  }
  const hasExitedOrCrashed = result.exitCode !== undefined || CRASH_SIGNALS.includes(result.signal ?? '');
  const resourceError = result.exitCode === 0 ? undefined : RESOURCE_ERROR_PATTERN.exec(stderr)?.[0].replace(': ', '');
  if (hasExitedOrCrashed && !resourceError) return;
  const message = `${command} failed (${resourceError ?? result.signal ?? result.code}). Check disk space and memory, and retry.`;
  throw new FirmstackError('tool_failed', message, { kind: 'retryable' });
}
