import type { Service, TaskHandler } from '@firmstack/queue';
import { failComparison } from '../comparisons.ts';
import { finishSyncTask } from '../signatures.ts';
import { ComparisonRunner } from './comparison-runner.ts';

/** Returns the task handlers for one slot of the comparison lane. They share a child process, which `close` kills. */
export function openComparisonWorker({ config, db }: Service) {
  const runner = new ComparisonRunner(config);
  const handlers = {
    comparison: {
      run: (task) => runner.run('comparison', task),
      fail: (task, error) => failComparison(db, task, task.subject, error),
    },
    signature_sync: {
      run: (task) => runner.run('signature_sync', task),
      fail: (task, error) => finishSyncTask(db, task, error),
    },
  } satisfies Record<string, TaskHandler>;
  return { handlers, close: async () => runner.stop() };
}
