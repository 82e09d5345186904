import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type Content, FirmstackError, KiB } from '@firmstack/model';
import { RpcConnection, RpcProtocolError } from '@firmstack/runtime/rpc';
import { isWithin, type Sandbox, SOURCE_DIRS, toRealPaths } from '@firmstack/runtime/sandbox';
import type { ExtractionResult, ExtractRequest } from '../extraction.ts';
import { ExtentValidator } from './extent-validator.ts';
import { PARENT_METHODS, PARSER_METHODS } from './protocol.ts';

/** Sufficient for a tree with the maximum number of entries. */
const MAX_HEAP_MIB = 3072;
const MAX_STDERR_LENGTH = 4 * KiB;
/** Under Landlock before Linux 6.12, another tool can send SIGUSR1, which would open Node's inspector. */
const NODE_ARGS = ['--disable-sigusr1', `--max-old-space-size=${MAX_HEAP_MIB}`, join(import.meta.dirname, 'main.ts')];

interface PendingExtraction {
  request: ExtractRequest;
  extentValidator: ExtentValidator;
  result: ExtractionResult;
}

const createParserError = (message: string) => new FirmstackError('parser_died', message, { kind: 'retryable' });

/** The parent's side of one sandboxed parser process. */
export class ParserProcess {
  /** Resolves when the process can handle requests. */
  readonly ready: Promise<void>;
  readonly #sandbox: Sandbox;
  readonly #cwd: string;
  readonly #uploadDirs: string[];
  readonly #killController = new AbortController();
  readonly #connection: RpcConnection<typeof PARENT_METHODS, typeof PARSER_METHODS>;
  /** Resolves to a description of the exit: the signal or exit code, and the start of standard error. */
  readonly #exitDescription: Promise<string>;
  #pendingExtraction: PendingExtraction | undefined;

  /** The process may write in `cwd`, and read uploads there and in `uploadDirs`. */
  constructor(sandbox: Sandbox, cwd: string, uploadDirs: string[]) {
    this.#sandbox = sandbox;
    this.#cwd = cwd;
    this.#uploadDirs = uploadDirs;
    const { signal } = this.#killController;
    const child = sandbox.spawn(
      { command: process.execPath, args: NODE_ARGS, cwd, readable: SOURCE_DIRS, inputs: uploadDirs, signal },
      { buffer: false, reject: false },
    );
    let stderr = '';
    child.stderr.on('data', (chunk) => {
      if (stderr.length < MAX_STDERR_LENGTH) stderr += chunk;
    });
    this.#connection = new RpcConnection({
      input: child.stdout,
      output: child.stdin,
      local: PARENT_METHODS,
      handlers: {
        reportProgress: (progress) => this.#getPendingExtraction().request.onProgress?.(progress),
        addLeaves: (contents) => this.#addLeaves(contents),
        isAlreadyExtracted: ({ blake3 }) => this.#isAlreadyExtracted(blake3),
        addResultPart: (part) => this.#addResultPart(part),
      },
      remote: PARSER_METHODS,
    });
    this.#connection.closeSignal.addEventListener('abort', () => this.#killController.abort());
    this.#exitDescription = child.then(({ signal, exitCode }) => {
      const description = `${signal ?? `exit code ${exitCode}`}${stderr && `: ${stderr.trim()}`}`;
      const message = `The parser process ended (${description}). Check the host's memory and retry.`;
      this.#connection.close(createParserError(message));
      return description;
    });
    this.ready = this.#waitForResponse(this.#connection.call('ping', undefined));
  }

  get isAlive(): boolean {
    return !this.#killController.signal.aborted;
  }

  async extract(request: ExtractRequest): Promise<ExtractionResult> {
    const { file, scratchDir } = this.#grantAccess(request);
    const result: ExtractionResult = { entries: [], contents: [], warnings: [], containers: [], internalErrors: [] };
    this.#pendingExtraction = { request, extentValidator: new ExtentValidator(file, scratchDir), result };
    try {
      const response = this.#connection.call('extract', {
        file,
        size: request.size,
        blake3: request.blake3,
        scratchDir,
        limitBytes: request.limitBytes,
        cpuCount: request.cpuCount,
        luksKeysBase64: request.luksKeys.map((key) => key.toString('base64')),
        limits: request.limits,
        isReuseEnabled: request.isAlreadyExtracted !== undefined,
      });
      await this.#waitForResponse(response);
      return result;
    } finally {
      this.#pendingExtraction = undefined;
    }
  }

  /** Kills the process and every tool that it started. */
  async kill(): Promise<void> {
    this.#killController.abort();
    await this.#exitDescription;
  }

  /** Reports a protocol error as `parser_died`: its usual cause is a process that was killed in the middle of a line. */
  async #waitForResponse(response: Promise<void>): Promise<void> {
    try {
      await response;
    } catch (error) {
      if (!(error instanceof RpcProtocolError)) throw error;
      throw createParserError(
        `The parser process ended (${await this.#exitDescription}) after an invalid message. ${error.message}`,
      );
    }
  }

  #getPendingExtraction(): PendingExtraction {
    if (!this.#pendingExtraction) throw new RpcProtocolError('Received a message while no extraction is pending.');
    return this.#pendingExtraction;
  }

  #addLeaves(contents: Content[]): void {
    const { request, extentValidator } = this.#getPendingExtraction();
    extentValidator.validateContents(contents);
    request.onLeaves?.(contents);
  }

  async #isAlreadyExtracted(blake3: string): Promise<boolean> {
    try {
      return (await this.#getPendingExtraction().request.isAlreadyExtracted?.(blake3)) ?? false;
    } catch (error) {
      // Closing the connection rejects `extract` with this error, without sending it to the untrusted process.
      this.#connection.close(error);
      return false;
    }
  }

  #addResultPart(part: ExtractionResult): void {
    const { result, extentValidator } = this.#getPendingExtraction();
    extentValidator.validateContents(part.contents);
    result.entries.push(...part.entries);
    result.contents.push(...part.contents);
    result.warnings.push(...part.warnings);
    result.containers.push(...part.containers);
    result.internalErrors.push(...part.internalErrors);
  }

  /**
   * Grants the process access to the upload and the scratch directory. Returns their real paths, because the sandbox
   * exposes `cwd` only under its real path.
   */
  #grantAccess(request: ExtractRequest): { file: string; scratchDir: string } {
    mkdirSync(request.scratchDir, { recursive: true });
    const [file, scratchDir] = [realpathSync(request.file), realpathSync(request.scratchDir)];
    this.#sandbox.grantWrite(this.#cwd, scratchDir);
    const baseDir = toRealPaths([this.#cwd, ...this.#uploadDirs]).find((directory) => isWithin(directory, file));
    if (baseDir !== undefined) this.#sandbox.grantRead(baseDir, file);
    return { file, scratchDir };
  }
}
