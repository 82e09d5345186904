import type { ChangeNotification } from '@firmstack/database';
import type { Lane } from '@firmstack/model';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { requeueExpiredTasks } from './queries/claims.ts';
import { dispatchTasks, listUnclaimedDispatches, recallDispatches } from './queries/dispatch.ts';
import type { Service } from './service.ts';

/**
 * Dispatches queued tasks to a lane's free slots, and requeues tasks with an expired lease or a lost message. Every
 * consumer runs a dispatcher, and an advisory lock serializes them, so there is no leader that could fail.
 */
export function startDispatcher({ db, broker, changes, config, log }: Service, lane: Lane, isPaused: () => boolean) {
  const leaseMs = config.lease_duration;

  // The interval picks up tasks whose retry delay has ended. Notifications trigger all other dispatches.
  const dispatchLoop = new PeriodicTask({ name: 'dispatch', intervalMs: leaseMs / 20, log }, async () => {
    const dispatches = await dispatchTasks(db, lane, { includeJobs: config.processing_enabled });
    if (dispatches.length > 0) await broker.publishDispatches(lane, dispatches);
  });

  const recoveryLoop = new PeriodicTask({ name: 'recovery', intervalMs: leaseMs / 8, log }, async () => {
    await requeueExpiredTasks(db);
    const unclaimedDispatches = await listUnclaimedDispatches(db, lane, leaseMs / 4);
    if (unclaimedDispatches.length === 0) return;
    if (isPaused() || (await broker.countReadyMessages(lane)) === 0) await recallDispatches(db, unclaimedDispatches);
  });

  const triggerDispatch = () => void dispatchLoop.trigger();
  const handleChange = (change: ChangeNotification) => {
    if ('lane' in change && change.lane === lane && (change.event === 'queued' || change.event === 'ended'))
      triggerDispatch();
  };
  changes.on('change', handleChange).on('resync', triggerDispatch);

  return {
    triggerDispatch,
    async stop(): Promise<void> {
      changes.off('change', handleChange).off('resync', triggerDispatch);
      await Promise.all([dispatchLoop.stop(), recoveryLoop.stop()]);
    },
  };
}
