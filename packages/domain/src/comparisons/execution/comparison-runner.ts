import { spawn } from 'node:child_process';
import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import type { Config } from '@firmstack/config';
import { FirmstackError } from '@firmstack/model';
import type { Task } from '@firmstack/queue';
import { RpcConnection } from '@firmstack/runtime/rpc';
import { CONSUMER_METHODS, type ComparisonTaskRequest, PROCESS_METHODS } from './protocol.ts';
import type { StoreSettings } from './stores.ts';

/** Long enough to reuse the process for all programs of a release. Exiting releases its memory. */
const IDLE_TIMEOUT_MS = 5000;

/** V8's default young generation would take 300 MB more over the three threads, and save no time. */
const NODE_ARGS = ['--max-semi-space-size=8', join(import.meta.dirname, 'process.ts')];

type Connection = RpcConnection<typeof CONSUMER_METHODS, typeof PROCESS_METHODS>;

/**
 * Runs comparison tasks in a child process. Matching blocks the event loop for seconds, which in the consumer would
 * let the leases of running analyses expire, and running out of memory there would end those analyses.
 */
export class ComparisonRunner {
  readonly #settings: StoreSettings;
  #child: { connection: Connection; kill(): void } | undefined;
  #currentTask: Task | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor({ database_url = '', archive_dir, archive_url }: Config) {
    this.#settings = { database_url, archive_dir, archive_url };
  }

  async run(kind: ComparisonTaskRequest['kind'], task: Task): Promise<void> {
    const { id, attempt, subject, signal } = task;
    signal.throwIfAborted();
    clearTimeout(this.#idleTimer);
    if (!this.#child || this.#child.connection.closeSignal.aborted) this.#child = this.#startChild();
    using _abortListener = addAbortListener(signal, () => this.stop());
    this.#currentTask = task;
    try {
      await this.#child.connection.call('runTask', { kind, subject, claim: { id, attempt }, settings: this.#settings });
    } finally {
      this.#currentTask = undefined;
      this.#idleTimer = setTimeout(() => this.stop(), IDLE_TIMEOUT_MS).unref();
    }
  }

  /** Kills the child. A running task fails once the child has exited. */
  stop(): void {
    this.#child?.kill();
    this.#child = undefined;
  }

  #startChild() {
    const child = spawn(process.execPath, NODE_ARGS, { stdio: ['pipe', 'pipe', 'inherit'] });
    const kill = () => void child.kill('SIGKILL');
    const connection: Connection = new RpcConnection({
      input: child.stdout,
      output: child.stdin,
      local: CONSUMER_METHODS,
      handlers: { reportProgress: (progress) => this.#currentTask?.reportProgress(progress) },
      remote: PROCESS_METHODS,
    });
    addAbortListener(connection.closeSignal, kill);
    child.on('error', (error) => connection.close(error));
    child.on('exit', (code, signal) => {
      const message = `The comparison process ended (${signal ?? code}), for example because it ran out of memory.`;
      connection.close(new FirmstackError('comparer_died', message, { kind: 'retryable' }));
    });
    return { connection, kill };
  }
}
