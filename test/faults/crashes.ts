// Runs workloads that make a service reach one of its crash points, where crash-hook.ts kills it.
import { waitUntil } from '../support/stack.ts';

/** The number of times that each workload runs before a crash point counts as unreached. */
const MAX_ROUNDS = 2;
/** The number of parallel tasks. It exceeds the static consumer's slots, so the governed one also receives tasks. */
const CONCURRENCY = 3;

const runConcurrently = (action) => Promise.all(Array.from({ length: CONCURRENCY }, action));

/**
 * Returns the workloads that cause durable writes, fastest first. Each stops waiting once `shouldStop` returns true.
 */
export function listWorkloads({ harness: { stack }, uploader }, shouldStop = () => false) {
  async function isCompleted(table, id) {
    return (await stack.query(`select from ${table} where id = $1 and state = 'completed'`, [id])).length > 0;
  }
  const waitForCompletion = (table, id) => waitUntil(() => shouldStop() || isCompleted(table, id));
  async function runImport(options = {}) {
    const id = await uploader.sendUpload(options);
    await waitForCompletion('imports', id);
    return id;
  }
  async function runSlowJob() {
    const input = await runImport();
    const job = await waitUntil(() => shouldStop() || stack.call('submitJob', { tool: 'slow', input }).catch(() => {}));
    await waitForCompletion('jobs', job.id);
  }
  return [
    () => runConcurrently(() => runImport()),
    () => uploader.resendLastUpload(),
    () => runImport({ withProgram: true }),
    () => runConcurrently(runSlowJob),
  ];
}

/** Returns the crash points before and after each durable write that the services have logged so far. */
export function listCrashPoints(harness) {
  return ['gateway', 'governed', 'analysis'].flatMap((role) => {
    const { logs } = harness.servicesByRole[role];
    const steps = logs.filter(({ msg }) => msg === 'durable write').map(({ step }) => step);
    return steps.sort().flatMap((step) => ['before', 'after'].map((timing) => ({ role, step, timing })));
  });
}

/**
 * Crashes the service of `role` at `crashPoint` and restarts it. Returns false if the service did not reach the crash point,
 * which can happen with a step that only runs after a lost race.
 */
export async function crashAtPoint(context, { role, ...crashPoint }) {
  const { harness } = context;
  const service = harness.servicesByRole[role];
  const workloads = listWorkloads(context, () => !service.isAlive);
  await harness.setCrashPoint(role, crashPoint);
  let lastWorkload;
  for (let iteration = 0; iteration < MAX_ROUNDS * workloads.length && service.isAlive; iteration++) {
    lastWorkload = workloads[iteration % workloads.length]();
    await Promise.race([service.exited, lastWorkload]);
  }
  const hasCrashed = (await service.stop()) !== 0 || (await harness.tryCrashDuringStartup(role, crashPoint));
  await harness.startRole(role);
  await lastWorkload;
  return hasCrashed;
}
