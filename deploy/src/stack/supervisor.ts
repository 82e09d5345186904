import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { getErrorMessage } from '@firmstack/model';
import { printStatus } from '../terminal.ts';

/** A process that is already started and can be started again after it exits. */
export interface RestartableProcess {
  start(): Promise<void>;
  stop(): Promise<void>;
  /** Resolves when the current process has exited, with a description such as "exited with code 1". */
  waitForExit(): Promise<string>;
}

const INITIAL_RESTART_DELAY_MS = 500;
const MAX_RESTART_DELAY_MS = 30_000;

/** The uptime after which the restart delay is reset to INITIAL_RESTART_DELAY_MS. */
const BACKOFF_RESET_UPTIME_MS = 60_000;

/** Restarts `target` with exponential backoff whenever it exits. Disposal ends the supervision and stops `target`. */
export function superviseProcess(
  name: string,
  target: RestartableProcess,
  onExit?: (consecutiveExitCount: number) => void,
): AsyncDisposable {
  const abortController = new AbortController();
  const { signal } = abortController;
  const disposed = once(signal, 'abort');

  const restartUntilDisposed = async () => {
    for (let exitCount = 1; ; exitCount++) {
      const startTimeMs = Date.now();
      const exitDescription = await Promise.race([target.waitForExit(), disposed]);
      if (signal.aborted) return;
      if (Date.now() - startTimeMs > BACKOFF_RESET_UPTIME_MS) exitCount = 1;
      const delayMs = Math.min(INITIAL_RESTART_DELAY_MS * 2 ** (exitCount - 1), MAX_RESTART_DELAY_MS);
      printStatus(`${name} ${exitDescription}. Restarting in ${delayMs / 1000} s.`);
      onExit?.(exitCount);
      await setTimeout(delayMs, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      await target.start().catch((error) => printStatus(getErrorMessage(error)));
    }
  };
  const restartLoop = restartUntilDisposed();

  return {
    async [Symbol.asyncDispose]() {
      abortController.abort();
      await restartLoop;
      await target.stop();
    },
  };
}
