import { getErrorMessage } from '@firmstack/model';
import type { Logger } from './logger.ts';

/**
 * Runs a callback immediately, at an interval and on `trigger`, but never concurrently. Only the first of consecutive
 * errors is logged, because the usual cause is a server outage.
 */
export class PeriodicTask {
  readonly #name: string;
  readonly #callback: () => Promise<void>;
  readonly #log: Logger;
  readonly #timer: NodeJS.Timeout;
  #currentRun: Promise<void> | undefined;
  #isRequested = false;
  #isStopped = false;
  #isFailing = false;

  constructor(options: { name: string; intervalMs: number; log: Logger }, callback: () => Promise<void>) {
    this.#name = options.name;
    this.#log = options.log;
    this.#callback = callback;
    this.#timer = setInterval(() => void this.trigger(), options.intervalMs);
    queueMicrotask(() => void this.trigger());
  }

  /** Requests a run, and resolves once a run that started after this call has ended. It never rejects. */
  trigger(): Promise<void> {
    this.#isRequested = true;
    this.#currentRun ??= this.#runWhileRequested().finally(() => {
      this.#currentRun = undefined;
      if (this.#isRequested && !this.#isStopped) void this.trigger();
    });
    return this.#currentRun;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearInterval(this.#timer);
    await this.#currentRun;
  }

  async #runWhileRequested(): Promise<void> {
    while (this.#isRequested && !this.#isStopped) {
      this.#isRequested = false;
      try {
        await this.#callback();
        if (this.#isFailing) this.#log.info(`${this.#name} recovered`);
        this.#isFailing = false;
      } catch (error) {
        if (!this.#isFailing)
          this.#log.warn({ error: getErrorMessage(error) }, `${this.#name} failed and will be retried`);
        this.#isFailing = true;
      }
    }
  }
}
