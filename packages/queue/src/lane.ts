import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { FirmstackError } from '@firmstack/model';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { waitForAbort } from '@firmstack/runtime/service';
import { createStaticAdmission, type SlotCapacity } from './admission.ts';
import { startDispatcher } from './dispatcher.ts';
import { type GovernedLane, Governor } from './governor/governor.ts';
import type { Claimant } from './queries/claims.ts';
import type { Service } from './service.ts';
import { ServiceRegistration } from './service-registration.ts';
import { Slot } from './slot.ts';
import type { SlotWorker } from './task.ts';

interface LaneOptions extends Pick<Claimant, 'lane' | 'logFields'> {
  slots: number;
  /** The scratch quota of each slot under static scheduling. */
  scratchQuotaBytes: number;
  /** The governor's options. If omitted, the lane has static slots regardless of the `scheduling` setting. */
  governed?: Pick<GovernedLane, 'maxSlots' | 'estimateResources'>;
  /** Creates the worker of one slot. `dir` belongs to that slot alone. */
  createWorker(dir: string): SlotWorker;
}

const CAPACITY_UPDATE_INTERVAL_MS = 250;

/** Runs a lane's tasks until the service stops. Tasks that still run after `shutdown_grace` are requeued. */
export async function consumeLane(service: Service, options: LaneOptions): Promise<void> {
  const { config, log, stopSignal } = service;
  const { lane, slots: baseSlots, governed, logFields, createWorker } = options;
  const cores = availableParallelism();
  if (baseSlots > cores) log.warn({ lane, slots: baseSlots, cores }, 'more workers than cores');

  const registration = await ServiceRegistration.register(service, lane, config.scratch_dir);
  const admission =
    governed && config.scheduling === 'governed'
      ? new Governor(service, { lane, baseSlots, ...governed })
      : createStaticAdmission(baseSlots, options.scratchQuotaBytes);
  const interruptController = new AbortController();
  const slotOptions = {
    lane,
    logFields,
    leaseMs: config.lease_duration,
    admission,
    createWorker,
    serviceId: registration.id,
    interruptSignal: interruptController.signal,
  };
  const slots = Array.from(
    { length: admission.maxSlots },
    (_, index) => new Slot(service, { ...slotOptions, dir: join(registration.dir, `slot-${index + 1}`) }),
  );

  let capacity: SlotCapacity = { slots: 0, limitedBy: null };
  const dispatcher = startDispatcher(service, lane, () => capacity.slots === 0);
  const capacityUpdateLoop = new PeriodicTask(
    { name: 'admission', intervalMs: CAPACITY_UPDATE_INTERVAL_MS, log },
    async () => {
      const nextCapacity = await admission.getCapacity(slots.filter((slot) => slot.isBusy).length);
      const { slots: slotCount, limitedBy } = nextCapacity;
      if (slotCount === capacity.slots && limitedBy === capacity.limitedBy) return;
      if (slotCount !== capacity.slots) log.info({ lane, slots: slotCount, limited_by: limitedBy }, 'slots changed');
      capacity = nextCapacity;
      for (const [index, slot] of slots.entries()) void slot.setOpen(index < slotCount);
      await registration.publishCapacity(capacity);
      dispatcher.triggerDispatch();
    },
  );
  await capacityUpdateLoop.trigger();
  log.info({ lane, slots: capacity.slots }, 'consuming');

  await waitForAbort(stopSignal);
  const reason = new FirmstackError('interrupted', 'The consumer was stopped.', { kind: 'cancelled' });
  const graceTimer = setTimeout(() => interruptController.abort(reason), config.shutdown_grace);
  await capacityUpdateLoop.stop();
  const slotShutdowns = slots.map((slot) => slot.setOpen(false));
  await Promise.all([registration.publishCapacity({ slots: 0, limitedBy: null }), dispatcher.stop(), ...slotShutdowns]);
  clearTimeout(graceTimer);
  await registration.unregister();
}
