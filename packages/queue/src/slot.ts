import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FirmstackError, getErrorCode, getErrorMessage } from '@firmstack/model';
import type { Admission } from './admission.ts';
import { attemptTask } from './attempt.ts';
import { Lease } from './lease.ts';
import { type Claimant, type ClaimedTask, claimTask, type TaskMessage } from './queries/claims.ts';
import type { Service } from './service.ts';
import type { SlotWorker, Task } from './task.ts';

interface SlotOptions extends Claimant {
  dir: string;
  admission: Admission;
  createWorker(dir: string): SlotWorker;
  /** Aborts when `shutdown_grace` has elapsed after a stop signal. */
  interruptSignal: AbortSignal;
}

const RESUBSCRIBE_DELAY_MS = 500;

function createScratchRetryError(): FirmstackError {
  const message = 'The task exceeded its estimated scratch quota, and will be retried with all of workspace_bytes.';
  return new FirmstackError('scratch_exceeded', message, { kind: 'retryable' });
}

/** A broker channel with prefetch 1, and the worker that runs its tasks. */
export class Slot {
  readonly #service: Service;
  readonly #options: SlotOptions;
  #worker: SlotWorker | undefined;
  #closeController: AbortController | undefined;
  #consumeLoop = Promise.resolve();
  isBusy = false;

  constructor(service: Service, options: SlotOptions) {
    this.#service = service;
    this.#options = options;
  }

  /** Opens or closes the slot. Resolves once the slot is closed, its last task has ended and its worker has stopped. */
  setOpen(isOpen: boolean): Promise<void> {
    if (!isOpen) {
      this.#closeController?.abort();
      this.#closeController = undefined;
    } else if (!this.#closeController) {
      this.#closeController = new AbortController();
      const closeSignal = AbortSignal.any([this.#closeController.signal, this.#service.stopSignal]);
      this.#consumeLoop = this.#consumeLoop.then(() => this.#consumeMessages(closeSignal));
    }
    return this.#consumeLoop;
  }

  async #consumeMessages(closeSignal: AbortSignal): Promise<void> {
    const { broker, log } = this.#service;
    for (let lastErrorMessage = ''; !closeSignal.aborted;) {
      try {
        await this.#ensureWorker();
        const handleTaskMessage = (dispatch: TaskMessage) => {
          lastErrorMessage = '';
          return this.#processTaskMessage(dispatch);
        };
        await broker.consumeQueue(this.#options.lane, handleTaskMessage, closeSignal);
      } catch (error) {
        const message = getErrorMessage(error);
        if (message !== lastErrorMessage) log.warn({ error: message }, 'slot failed and will resubscribe');
        lastErrorMessage = message;
        await sleep(RESUBSCRIBE_DELAY_MS, undefined, { signal: closeSignal }).catch(() => {});
      }
    }
    await this.#worker?.close();
    this.#worker = undefined;
  }

  /**
   * Returns the worker, and restarts it if its directory is missing. Another service removes that directory after this
   * consumer's registration has expired.
   */
  async #ensureWorker(): Promise<SlotWorker> {
    const createdDir = await mkdir(this.#options.dir, { recursive: true, mode: 0o700 });
    if (this.#worker && !createdDir) return this.#worker;
    await this.#worker?.close();
    this.#worker = this.#options.createWorker(this.#options.dir);
    return this.#worker;
  }

  async #processTaskMessage(dispatch: TaskMessage): Promise<void> {
    const { db } = this.#service;
    const worker = await this.#ensureWorker();
    const claimedTask = await claimTask(db, dispatch, this.#options);
    if (!claimedTask) return;
    const handler = worker.handlers[claimedTask.kind];
    if (!handler) throw new Error(`This consumer cannot run a task of kind ${claimedTask.kind}. Upgrade it.`);

    const lease = new Lease(this.#service, claimedTask);
    const task = this.#toTask(claimedTask, lease);
    const run = async () => {
      Object.assign(task, await this.#options.admission.admitTask(claimedTask, task));
      await mkdir(task.scratchDir);
      await handler.run(task).catch((error) => {
        throw task.canIncreaseQuota && getErrorCode(error) === 'scratch_exceeded' ? createScratchRetryError() : error;
      });
    };
    try {
      this.isBusy = true;
      await attemptTask(this.#service, { ...handler, run }, task, claimedTask, lease.signal);
    } finally {
      this.isBusy = false;
      await lease.end();
      await rm(task.scratchDir, { recursive: true, force: true });
    }
  }

  #toTask({ id, attempt, kind, subject, log_fields }: ClaimedTask, lease: Lease): Task {
    const { dir, interruptSignal } = this.#options;
    return {
      id,
      attempt,
      subject,
      signal: AbortSignal.any([lease.signal, interruptSignal]),
      log: this.#service.log.child({ kind, subject, ...log_fields, attempt }),
      scratchDir: join(dir, `task-${id}-${attempt}`),
      // `admitTask` replaces these three values.
      scratchQuotaBytes: 0,
      canIncreaseQuota: false,
      cpuCount: 0,
      reportProgress: (progress) => lease.reportProgress(progress),
    };
  }
}
