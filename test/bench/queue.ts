// npm run bench -- queue [--only start,accept,complete,drain,activity,slots,ceiling]
// Measures the latency and throughput of the queue. The clients, services, Postgres and RabbitMQ run on one machine.

import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ChangeListener } from '@firmstack/database';
import { execa } from 'execa';
import { createShellTool } from '../support/gates.ts';
import { createRandomUpload } from '../support/inputs.ts';
import { getElapsedSeconds, getQuantile, readCpuSeconds } from './support/measurement.ts';
import { printResult, runParts } from './support/runner.ts';
import { runWithStack } from './support/stack.ts';

const CLIENT_COUNT = 16;
const agent = new Agent({ keepAlive: true });

/** Uploads 4 KiB of random bytes with node:http, because fetch and FormData use as much CPU time as the gateway. */
async function sendUpload(stack) {
  const partHeader = '--b\r\nContent-Disposition: form-data; name="f"; filename="image.bin"\r\n\r\n';
  const headers = { 'content-type': 'multipart/form-data; boundary=b' };
  const clientRequest = request(`${stack.url}/upload`, { method: 'POST', headers, agent });
  clientRequest.end(
    Buffer.concat([Buffer.from(partHeader), createRandomUpload(4096).bytes, Buffer.from('\r\n--b--\r\n')]),
  );
  const [response] = await once(clientRequest, 'response');
  const body = await json(response);
  if (response.statusCode !== 202)
    throw new Error(`The upload failed with status ${response.statusCode}: ${JSON.stringify(body)}`);
  return body.accepted[0].id;
}

async function sendUploads(stack, uploadCount) {
  const ids = [];
  let startedCount = 0;
  const runClient = async () => {
    while (startedCount++ < uploadCount) ids.push(await sendUpload(stack));
  };
  await Promise.all(Array.from({ length: CLIENT_COUNT }, runClient));
  return ids;
}

async function assertCompleted(stack, table, expectedCount) {
  const rows = await stack.query(`select state, count(*)::integer from ${table} group by state`);
  if (rows.length !== 1 || rows[0].state !== 'completed' || rows[0].count !== expectedCount) {
    throw new Error(`Expected ${expectedCount} completed ${table}, but found ${JSON.stringify(rows)}`);
  }
}

const createStackOptions = (settings = {}) => ({ services: ['gateway', 'preparation'], settings });
const formatMedianAndP99 = (samplesMs) => [0.5, 0.99].map((quantile) => getQuantile(samplesMs, quantile).toFixed(1));

/** Returns the CPU time of each component. The Postgres and RabbitMQ totals cover all such processes on the machine. */
async function readCpuSecondsByComponent(stack) {
  const findPidsByName = async (name) => (await execa('pgrep', ['-x', name])).stdout.split('\n');
  const sumCpuSeconds = (pids) => pids.reduce((total, pid) => total + readCpuSeconds(pid), 0);
  const listServicePids = (service) => stack.processes.filter(({ name }) => name === service).map(({ pid }) => pid);
  return {
    'consumers and tools': sumCpuSeconds(listServicePids('preparation')),
    gateway: sumCpuSeconds(listServicePids('gateway')),
    Postgres: sumCpuSeconds(await findPidsByName('postgres')),
    RabbitMQ: sumCpuSeconds(await findPidsByName('beam.smp')),
  };
}

/** Times prequeued jobs whose tool sleeps for `sleepSeconds`, on four consumers with eight slots each. */
async function timeSleepingJobs(sleepSeconds, jobsPerSlot) {
  const toolNames = Array.from({ length: jobsPerSlot }, (_, index) => `wait-${index}`);
  const tools = Object.fromEntries(toolNames.map((name) => [name, createShellTool(`sleep ${sleepSeconds}`)]));
  const settings = { tools, scheduling: 'static', preparation_workers: 8 };
  await runWithStack(createStackOptions(settings), async (stack) => {
    for (let consumerCount = 1; consumerCount < 4; consumerCount++) await stack.startService('preparation');
    const importIds = await sendUploads(stack, 32);
    await stack.waitUntilIdle();
    const resumeTaskClaims = await stack.pauseTaskClaims();
    for (const tool of toolNames) for (const input of importIds) await stack.call('submitJob', { tool, input });
    const initialCpuSeconds = await readCpuSecondsByComponent(stack);
    await resumeTaskClaims();
    const startMs = performance.now();
    await stack.waitUntilIdle();
    const seconds = getElapsedSeconds(startMs);
    const finalCpuSeconds = await readCpuSecondsByComponent(stack);
    const jobCount = 32 * jobsPerSlot;
    await assertCompleted(stack, 'jobs', jobCount);
    const scalingEfficiency =
      sleepSeconds > 0 ? `, ${((100 * sleepSeconds * jobsPerSlot) / seconds).toFixed(1)}% of linear scaling` : '';
    printResult(
      `${jobCount} jobs of ${sleepSeconds} s`,
      `${seconds.toFixed(1)} s, ${(jobCount / seconds).toFixed(1)} per second${scalingEfficiency}`,
    );
    const cpuMsPerJob = Object.keys(finalCpuSeconds).map(
      (name) => `${name} ${((1000 * (finalCpuSeconds[name] - initialCpuSeconds[name])) / jobCount).toFixed(1)}`,
    );
    printResult('CPU per job, ms', cpuMsPerJob.join(', '));
  });
}

/**
 * `start` measures the latency from an accepted upload to its task's claim, and `activity` that of /api/activity.
 * `accept`, `complete` and `drain` measure the throughput of uploads, of uploads with their imports, and of prequeued
 * imports. `slots` measures how jobs scale over 32 slots, and `ceiling` the maximum throughput of empty jobs.
 */
const PARTS = {
  start: () =>
    runWithStack(createStackOptions(), async (stack) => {
      const changeListener = new ChangeListener(stack.settings.database_url);
      const claimTimesMsById = new Map();
      changeListener.on(
        'change',
        ({ id, event }) =>
          event === 'running' && !claimTimesMsById.has(id) && claimTimesMsById.set(id, performance.now()),
      );
      await once(changeListener, 'resync');
      const latenciesMs = [];
      for (let sampleIndex = 0; sampleIndex < 100; sampleIndex++) {
        const id = await sendUpload(stack);
        const acceptedAtMs = performance.now();
        await sleep(150);
        await stack.waitUntilIdle();
        latenciesMs.push(claimTimesMsById.get(id) - acceptedAtMs);
      }
      await changeListener.close();
      const [median, p99] = formatMedianAndP99(latenciesMs);
      printResult('from 202 to the task claim', `median ${median} ms (target 50), p99 ${p99} ms`);
    }),

  accept: () =>
    runWithStack({ services: ['gateway'], settings: { queue_capacity: 5000 } }, async (stack) => {
      const startMs = performance.now();
      await sendUploads(stack, 3000);
      printResult(
        '3,000 uploads of 4 KiB',
        `${(3000 / getElapsedSeconds(startMs)).toFixed(0)} accepted per second (target 200)`,
      );
    }),

  complete: () =>
    runWithStack(createStackOptions({ preparation_workers: 4, queue_capacity: 5000 }), async (stack) => {
      const startMs = performance.now();
      await sendUploads(stack, 2000);
      await stack.waitUntilIdle();
      const importsPerSecond = 2000 / getElapsedSeconds(startMs);
      await assertCompleted(stack, 'imports', 2000);
      printResult(
        '2,000 uploads on four slots',
        `${importsPerSecond.toFixed(0)} accepted and completed per second (target 50)`,
      );
    }),

  drain: () =>
    runWithStack(createStackOptions({ preparation_workers: 4, queue_capacity: 5000 }), async (stack) => {
      const resumeTaskClaims = await stack.pauseTaskClaims();
      await sendUploads(stack, 2000);
      await resumeTaskClaims();
      const startMs = performance.now();
      await stack.waitUntilIdle();
      const importsPerSecond = 2000 / getElapsedSeconds(startMs);
      await assertCompleted(stack, 'imports', 2000);
      printResult('2,000 prequeued imports', `${importsPerSecond.toFixed(0)} completed per second (target 50)`);
    }),

  activity: () =>
    runWithStack(createStackOptions(), async (stack) => {
      await sendUploads(stack, 1);
      await stack.waitUntilIdle();
      await stack.servicesByName.preparation.stop();
      await stack.query(`
        insert into imports overriding system value
        select (jsonb_populate_record(model, jsonb_build_object('id', md5(n::text)::uuid, 'serial', -n))).*
        from imports model, generate_series(1, 100000) n;
        insert into attempts (subject, outcome, started_at) select id, 'completed', now() from imports;
        analyze`);
      await sendUploads(stack, 100);
      const latenciesMs = [];
      for (let sampleIndex = 0; sampleIndex < 1000; sampleIndex++) {
        const startMs = performance.now();
        await (await fetch(`${stack.url}/api/activity`)).json();
        latenciesMs.push(performance.now() - startMs);
      }
      const [median, p99] = formatMedianAndP99(latenciesMs);
      printResult('100,000 finished, 100 queued', `median ${median} ms, p99 ${p99} ms (target 50)`);
    }),

  slots: () => timeSleepingJobs(5, 8),
  ceiling: () => timeSleepingJobs(0, 32),
};

await runParts(PARTS, parseArgs({ options: { only: { type: 'string' } } }).values.only);
agent.destroy();
