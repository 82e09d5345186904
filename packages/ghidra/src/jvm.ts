import { basename, dirname, join } from 'node:path';
import { RpcConnection } from '@firmstack/runtime/rpc';
import type { Sandbox } from '@firmstack/runtime/sandbox';
import { createAdapterError, createJvmExitError } from './errors.ts';
import { getJavaArguments, getNativeEnvironment, type JvmLimits } from './jvm-options.ts';
import {
  ADAPTER_METHODS,
  type AdapterMethod,
  type AdapterParams,
  type AdapterResult,
  DRIVER_METHODS,
  type ProgressListener,
} from './protocol.ts';
import type { Toolchain } from './toolchain.ts';

const LOG_TAIL_CHARS = 2000;

interface JvmOptions {
  toolchain: Toolchain;
  sandbox: Sandbox;
  /** The only directory in which the JVM may write. */
  dir: string;
  /** A subdirectory of `dir` for the JVM's own files. */
  homeDir: string;
  limits: JvmLimits;
}

/** A sandboxed JVM that runs the adapter. It serves one call at a time. */
export class Jvm {
  readonly limits: JvmLimits;
  readonly #killController = new AbortController();
  readonly #grantWrite: (directory: string) => void;
  readonly #connection: RpcConnection<typeof DRIVER_METHODS, typeof ADAPTER_METHODS>;
  readonly #exited: Promise<void>;
  #onProgress?: ProgressListener;
  #logTail = '';

  constructor({ toolchain, sandbox, dir, homeDir, limits }: JvmOptions) {
    this.limits = limits;
    this.#grantWrite = (directory) => sandbox.grantWrite(dir, directory);
    const subprocess = sandbox.spawn(
      {
        command: join(toolchain.jdk.home, 'bin/java'),
        args: getJavaArguments(toolchain, limits, homeDir),
        cwd: homeDir,
        env: getNativeEnvironment(toolchain),
        readable: [toolchain.ghidra.path, getJdkLibraryDir(toolchain), toolchain.adapterDir],
        writable: [dir],
        signal: this.#killController.signal,
      },
      { buffer: false, reject: false },
    );
    subprocess.stderr.setEncoding('utf8').on('data', (text: string) => this.#appendLog(text));
    this.#connection = new RpcConnection({
      input: subprocess.stdout,
      output: subprocess.stdin,
      local: DRIVER_METHODS,
      handlers: { reportProgress: (counts) => this.#onProgress?.(counts) },
      remote: ADAPTER_METHODS,
      // A crashing JVM writes its error report to standard output.
      onText: (line) => this.#appendLog(`${line}\n`),
    });
    this.#exited = subprocess.then(({ exitCode }) =>
      this.#connection.close(createJvmExitError(exitCode, this.#logTail, limits.maxHeapBytes)),
    );
  }

  get isAlive(): boolean {
    return !this.#connection.closeSignal.aborted;
  }

  /**
   * Calls `method` of the adapter. First grants the JVM write access to the directory of each `file` in `params`, which
   * must be a subdirectory of `JvmOptions.dir`.
   */
  async call<Method extends AdapterMethod>(
    method: Method,
    params: AdapterParams<Method>,
    onProgress?: ProgressListener,
  ): Promise<AdapterResult<Method>> {
    const { closeSignal: closed } = this.#connection;
    closed.throwIfAborted();
    for (const directory of new Set(collectFilePaths(params).map(dirname))) this.#grantWrite(directory);
    this.#onProgress = onProgress;
    let result: unknown;
    try {
      result = await this.#connection.call(method, params);
    } catch (error) {
      throw error === closed.reason ? error : createAdapterError(error);
    } finally {
      this.#onProgress = undefined;
    }
    // The connection only validates. Parsing also sanitizes text and fixes the key order, which varies between JVMs.
    return ADAPTER_METHODS[method].result.parse(result) as AdapterResult<Method>;
  }

  /** Kills the JVM and its native programs. The pending call and all later ones reject with `reason`. */
  stop(reason: Error): Promise<void> {
    this.#connection.close(reason);
    this.#killController.abort();
    return this.#exited;
  }

  #appendLog(text: string): void {
    this.#logTail = (this.#logTail + text.replaceAll('\0', '')).slice(-LOG_TAIL_CHARS);
  }
}

/** Returns the values of the `file` properties in `value`, at any depth. */
function collectFilePaths(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    key === 'file' && typeof child === 'string' ? child : collectFilePaths(child),
  );
}

/** Returns the directory that the JDK needs to read. A conda JDK is in `lib/jvm` and links against libraries in `lib`. */
function getJdkLibraryDir({ jdk }: Toolchain): string {
  return basename(jdk.home) === 'jvm' ? dirname(jdk.home) : jdk.home;
}
