import { randomUUID } from 'node:crypto';
import { FirmstackError } from '@firmstack/model';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { acquireMaintenanceLease, releaseMaintenanceLease } from './queries/maintenance.ts';
import type { Service } from './service.ts';

/** Runs `operation` while no task can be claimed. Throws `busy` if another process holds the lease. */
export async function withMaintenanceLease<T>({ db, config, log }: Service, operation: () => Promise<T>): Promise<T> {
  const holderId = randomUUID();
  const acquireLease = () => acquireMaintenanceLease(db, holderId, config.lease_duration);
  if (!(await acquireLease()))
    throw new FirmstackError('busy', 'Other maintenance is running. Try again when it has ended.');
  const renewal = new PeriodicTask(
    { name: 'maintenance lease', intervalMs: config.lease_duration / 4, log },
    async () => {
      await acquireLease();
    },
  );
  try {
    return await operation();
  } finally {
    await renewal.stop();
    await releaseMaintenanceLease(db, holderId);
  }
}
