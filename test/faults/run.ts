import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../support/stack.ts';
import { crashAtPoint, listCrashPoints, listWorkloads } from './crashes.ts';
import { FAULTS } from './faults.ts';
import { startHarness } from './harness.ts';
import { assertInvariants } from './invariants.ts';
import { generateSeededBytes, Uploader } from './uploader.ts';

const BURST_DURATION_MS = 300;

/**
 * Injects `faultCount` faults in a shuffled order: each kind in `FAULTS` once, a crash at up to `crashPointCount`
 * crash points, and randomly chosen kinds for the remainder. `seed` determines the uploads, the faults and their delays,
 * but not how they interleave with the services.
 */
export async function runFaultInjection({
  seed,
  uploadCount,
  faultCount,
  crashPointCount = Number.POSITIVE_INFINITY,
  logProgress = (_message) => {},
}) {
  await using inputDir = await mkdtempDisposable(join(tmpdir(), 'firmstack-uploads-'));
  await using harness = await startHarness();
  const { stack } = harness;
  const uploader = new Uploader(stack, seed, inputDir.path);
  let randomIntCount = 0;
  const getRandomInt = (upperBound) =>
    generateSeededBytes(`${seed} draw ${randomIntCount++}`, 4).readUInt32LE() % upperBound;
  const toShuffled = (items) =>
    items
      .map((item) => [getRandomInt(2 ** 30), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const context = { harness, uploader, getRandomInt };

  // The services log their durable writes during this first pass.
  for (const runWorkload of listWorkloads(context)) await runWorkload();
  const remainingCrashes = toShuffled(listCrashPoints(harness)).map((crashPoint) => ({
    name: `${harness.servicesByRole[crashPoint.role].name} killed ${crashPoint.timing} "${crashPoint.step}"`,
    crashPoint,
  }));
  const plannedCrashes = remainingCrashes.splice(0, crashPointCount);
  const faultKinds = Object.entries(FAULTS)
    .map(([name, fault]) => ({ name, ...fault }))
    .filter(({ requiresMount }) => harness.canFillDisk || !requiresMount);
  const weightedKinds = faultKinds.flatMap((kind) => Array(kind.weight).fill(kind));
  const pickRandomFault = () => weightedKinds[getRandomInt(weightedKinds.length)];
  const randomFaults = Array.from({ length: faultCount - faultKinds.length - plannedCrashes.length }, pickRandomFault);
  const faultSequence = toShuffled([...faultKinds, ...plannedCrashes, ...randomFaults]);

  const unreachedCrashPoints = [];
  for (const [index, { name, injectFault, crashPoint }] of faultSequence.entries()) {
    // The queue fails a task permanently after five failures, so tasks that have failed twice finish before the next
    // fault.
    await waitUntil(async () => (await stack.query('select from tasks where failures >= 2')).length === 0);
    const burstSize = Math.max(2, Math.ceil((uploadCount - uploader.uploads.length) / (faultSequence.length - index)));
    for (let uploadIndex = 0; uploadIndex < burstSize; uploadIndex++)
      void uploader.sendUpload({ delayMs: getRandomInt(BURST_DURATION_MS) });
    await sleep(getRandomInt(BURST_DURATION_MS));
    logProgress(`${index + 1}/${faultSequence.length} ${name}`);
    if (injectFault) await injectFault(context);
    else if (!(await crashAtPoint(context, crashPoint))) {
      unreachedCrashPoints.push(name);
      faultSequence.push(remainingCrashes.shift() ?? pickRandomFault());
    }
    await uploader.waitUntilAllAccepted();
  }

  await stack.waitUntilIdle();
  const attempts = await stack.query('select outcome, count(*)::integer from attempts group by 1 order by 1');
  await assertInvariants(harness, uploader.uploads);
  return {
    uploadCount: uploader.uploads.length,
    faultCount: faultSequence.length - unreachedCrashPoints.length,
    crashPointCount: faultSequence.filter(({ crashPoint }) => crashPoint).length - unreachedCrashPoints.length,
    unreachedCrashPoints,
    hasFilledDisk: harness.canFillDisk,
    attemptsByOutcome: Object.fromEntries(attempts.map(({ outcome, count }) => [outcome, count])),
  };
}
