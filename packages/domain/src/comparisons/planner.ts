import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeNotification } from '@firmstack/database';
import type { Service } from '@firmstack/queue';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { planComparisons } from './planning.ts';

/** Imports change many times a second under load, and one planning run covers all that have ended. */
const MIN_PLANNING_INTERVAL_MS = 200;

/** Runs `planComparisons` periodically and whenever an import changes, until `stop` is called. */
export function startComparisonPlanner({ changes, config, db, log }: Service): { stop(): Promise<void> } {
  const planningTask = new PeriodicTask(
    { name: 'comparison planning', intervalMs: config.lease_duration, log },
    async () => {
      await planComparisons(db);
      await sleep(MIN_PLANNING_INTERVAL_MS);
    },
  );
  const handleChange = ({ kind }: ChangeNotification) => {
    if (kind === 'import') void planningTask.trigger();
  };
  changes.on('change', handleChange);
  return {
    async stop() {
      changes.off('change', handleChange);
      await planningTask.stop();
    },
  };
}
