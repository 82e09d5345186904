import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'amqplib';
import { execa } from 'execa';
import { waitUntil } from '../support/stack.ts';
import { LEASE_MS } from './harness.ts';

const listRunningTasks = (stack, lane) =>
  stack.query("select id, attempt from tasks where lane = $1 and state = 'running'", [lane]);

const createKillFault = (role) =>
  async function killService({ harness, uploader, getRandomInt }) {
    if (role === 'analysis') {
      await uploader.sendUpload({ withProgram: true });
      await waitUntil(async () => (await listRunningTasks(harness.stack, 'analysis')).length > 0);
      await sleep(getRandomInt(3000));
    }
    await harness.servicesByRole[role].stop('SIGKILL');
    await harness.startRole(role);
  };

const createRestartFault = (serverName, stopMethod, { shouldWipe = false } = {}) =>
  async function restartServer({ harness }) {
    await harness[serverName][stopMethod]();
    if (shouldWipe) await harness[serverName].wipe();
    await harness[serverName].start();
  };

/**
 * The kinds of fault, by name. `injectFault` is called while uploads are in progress, and restores the affected
 * component before it returns. `weight` is the kind's relative frequency among the randomly chosen faults.
 */
export const FAULTS = {
  'gateway killed': { weight: 8, injectFault: createKillFault('gateway') },
  'governed preparation consumer killed': { weight: 5, injectFault: createKillFault('governed') },
  'static preparation consumer killed': { weight: 5, injectFault: createKillFault('static') },
  'analysis consumer killed': { weight: 1, injectFault: createKillFault('analysis') },
  'Postgres restarted': { weight: 2, injectFault: createRestartFault('postgres', 'stop') },
  'Postgres killed': { weight: 2, injectFault: createRestartFault('postgres', 'kill') },
  'RabbitMQ restarted': { weight: 1, injectFault: createRestartFault('rabbitmq', 'stop') },
  'RabbitMQ killed and wiped': { weight: 1, injectFault: createRestartFault('rabbitmq', 'kill', { shouldWipe: true }) },

  'deliveries duplicated': {
    weight: 3,
    async injectFault({ harness, uploader }) {
      const connection = await connect(harness.rabbitmq.url);
      const channel = await connection.createConfirmChannel();
      const dispatchedTasksQuery = "select id::integer as task, dispatch, lane from tasks where state <> 'queued'";
      for (let duplicateCount = 0; duplicateCount < 10;) {
        const tasks = await harness.stack.query(dispatchedTasksQuery);
        if (tasks.length === 0) await uploader.sendUpload();
        for (const { lane, ...message } of tasks) channel.sendToQueue(lane, Buffer.from(JSON.stringify(message)));
        await channel.waitForConfirms();
        duplicateCount += tasks.length;
      }
      await connection.close();
    },
  },

  'consumer suspended until its lease expires': {
    weight: 2,
    async injectFault({ harness, uploader, getRandomInt }) {
      const consumer = harness.servicesByRole[getRandomInt(2) ? 'governed' : 'static'];
      // Repeats until the consumer is suspended while it runs a task. That task's lease expires, and its attempt is
      // `lost`.
      for (let hasLostAttempt = false; !hasLostAttempt; consumer.sendSignal('SIGCONT')) {
        await Promise.all([uploader.sendUpload(), uploader.sendUpload(), uploader.sendUpload()]);
        consumer.sendSignal('SIGSTOP');
        const [{ last_attempt_id }] = await harness.stack.query('select max(id) as last_attempt_id from attempts');
        await waitUntil(async () => (await listRunningTasks(harness.stack, 'preparation')).length === 0);
        const lostAttemptsQuery = "select from attempts where id > $1 and outcome = 'lost'";
        hasLostAttempt = (await harness.stack.query(lostAttemptsQuery, [last_attempt_id])).length > 0;
      }
    },
  },

  'acknowledgement timed out': {
    weight: 1,
    async injectFault({ harness: { stack }, uploader }) {
      const input = (await stack.waitForImport(await uploader.sendUpload(), 'completed')).id;
      await stack.waitUntilIdle();
      const countTimeouts = () =>
        stack.processes.flatMap(({ logs }) => logs).filter(({ error }) => /acknowledgement.*timed out/.test(error))
          .length;
      const initialTimeoutCount = countTimeouts();
      const { id } = await stack.call('submitJob', { tool: 'slow', input });
      await stack.waitForJob(id);
      await waitUntil(() => countTimeouts() > initialTimeoutCount);
      const attempts = await stack.query('select outcome from attempts where subject = $1', [id]);
      assert.deepEqual(
        attempts,
        [{ outcome: 'completed' }],
        'A task that exceeds the acknowledgement timeout must run once',
      );
    },
  },

  'disk full': {
    weight: 2,
    requiresMount: true,
    async injectFault({ harness, uploader, getRandomInt }) {
      const fillerFile = join(harness.dataDir, 'filler');
      await Promise.all([uploader.sendUpload(), uploader.sendUpload(), uploader.sendUpload()]);
      const { stdout: dfOutput } = await execa('df', ['--output=avail', '-B1', harness.dataDir]);
      const freeBytes = Number(dfOutput.split('\n')[1]);
      // fallocate only makes `cat` fill the disk sooner. It fails if the services have used the space since `df` ran.
      await execa('fallocate', ['-l', String(freeBytes - 2 ** 24), fillerFile], { reject: false });
      const { stderr } = await execa('sh', ['-c', 'cat /dev/zero >> "$0"', fillerFile], { reject: false });
      assert.match(stderr, /No space left/);
      void uploader.sendUpload();
      await sleep(LEASE_MS / 2 + getRandomInt(LEASE_MS));
      await rm(fillerFile);
    },
  },
};
