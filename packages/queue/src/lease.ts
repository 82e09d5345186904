import { isDeepStrictEqual } from 'node:util';
import type { ChangeNotification } from '@firmstack/database';
import { FirmstackError, type Progress } from '@firmstack/model';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { type Claim, createNotOwnerError, renewLease } from './queries/claims.ts';
import type { Service } from './service.ts';

const PROGRESS_INTERVAL_MS = 250;

/**
 * Renews a claimed task's lease, and saves its progress with the renewals. Aborts `signal` as soon as the task is
 * cancelled or another consumer may own it.
 */
export class Lease {
  readonly #service: Service;
  readonly #claim: Claim;
  readonly #lossController = new AbortController();
  readonly #expiryTimer: NodeJS.Timeout;
  readonly #renewal: PeriodicTask;
  #renewedAtMs = performance.now();
  #progress: Progress | undefined;
  #storedProgress: Progress | undefined;

  constructor(service: Service, claim: Claim) {
    this.#service = service;
    this.#claim = claim;
    const leaseMs = service.config.lease_duration;
    const message = `The task's lease expired, because Postgres was unreachable for ${leaseMs} ms.`;
    const handleExpiry = () =>
      this.#lossController.abort(new FirmstackError('lease_lost', message, { kind: 'retryable' }));
    this.#expiryTimer = setTimeout(handleExpiry, leaseMs);
    const intervalMs = Math.min(PROGRESS_INTERVAL_MS, leaseMs / 4);
    this.#renewal = new PeriodicTask({ name: 'lease renewal', intervalMs, log: service.log }, () => this.#renewIfDue());
    service.changes.on('change', this.#handleChange).on('resync', this.#handleResync);
  }

  get signal(): AbortSignal {
    return this.#lossController.signal;
  }

  reportProgress(progress: Progress): void {
    if (!isDeepStrictEqual(this.#progress, progress)) this.#progress = progress;
  }

  async end(): Promise<void> {
    this.#service.changes.off('change', this.#handleChange).off('resync', this.#handleResync);
    await this.#renewal.stop();
    clearTimeout(this.#expiryTimer);
  }

  readonly #handleChange = (change: ChangeNotification) => {
    if ('task' in change && change.task === this.#claim.id && change.event === 'cancelled')
      this.#lossController.abort(createNotOwnerError());
  };

  /** Forces a renewal, which detects a cancellation whose notification was missed. */
  readonly #handleResync = () => {
    this.#renewedAtMs = Number.NEGATIVE_INFINITY;
  };

  async #renewIfDue(): Promise<void> {
    const leaseMs = this.#service.config.lease_duration;
    const newProgress = this.#progress === this.#storedProgress ? undefined : this.#progress;
    const startedAtMs = performance.now();
    if (this.signal.aborted || (!newProgress && startedAtMs - this.#renewedAtMs < leaseMs / 4)) return;
    if (!(await renewLease(this.#service.db, this.#claim, leaseMs, newProgress)))
      return this.#lossController.abort(createNotOwnerError());
    this.#renewedAtMs = startedAtMs;
    this.#storedProgress = newProgress ?? this.#storedProgress;
    this.#expiryTimer.refresh();
  }
}
