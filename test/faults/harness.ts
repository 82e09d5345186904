import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { startServers } from '../../deploy/src/stack/servers.ts';
import { createShellTool } from '../support/gates.ts';
import { startStack } from '../support/stack.ts';

export const LEASE_MS = 3000;
const ACKNOWLEDGEMENT_TIMEOUT_MS = 2000;

/** A tool that runs longer than the acknowledgement timeout. Its output is random, so every job writes a new pack. */
const SLOW_TOOL = createShellTool(
  `trap 'head -c 4 /dev/urandom > output/result' EXIT; sleep ${(2 * ACKNOWLEDGEMENT_TIMEOUT_MS) / 1000}`,
);

/** The service name and settings of each role. With two preparation consumers, one can take over the other's tasks. */
const ROLES = {
  gateway: ['gateway', {}],
  governed: ['preparation', { scheduling: 'governed', preparation_workers: 2 }],
  static: ['preparation', { scheduling: 'static', preparation_workers: 1 }],
  analysis: ['analysis', { analysis_workers: 1 }],
};

/**
 * Starts the services on a private Postgres and RabbitMQ, so that faults affect no other test. The data directory is a
 * private tmpfs if the user has permission to mount one.
 */
export async function startHarness() {
  await using cleanup = new AsyncDisposableStack();
  const dir = await mkdtemp(join(tmpdir(), 'firmstack-faults-'));
  cleanup.defer(() => rm(dir, { recursive: true, force: true }));

  const dataDir = join(dir, 'data');
  await mkdir(dataDir);
  const mountResult = await execa('mount', ['-t', 'tmpfs', '-o', 'size=1g', 'tmpfs', dataDir], { reject: false });
  if (!mountResult.failed) cleanup.defer(() => execa('umount', ['--lazy', dataDir]));

  const brokerHomeDir = join(dir, 'rabbitmq', 'home');
  await mkdir(brokerHomeDir, { recursive: true });
  const brokerConfig = `[{rabbit, [{consumer_timeout, ${ACKNOWLEDGEMENT_TIMEOUT_MS}}, {channel_tick_interval, 250}]}].\n`;
  await writeFile(join(brokerHomeDir, 'advanced.config'), brokerConfig);
  const { postgres, rabbitmq } = await startServers(dir);
  cleanup.defer(() => Promise.all([postgres.stop(), rabbitmq.kill()]));

  const settings = {
    database_url: postgres.url,
    amqp_url: rabbitmq.url,
    data_dir: dataDir,
    workspace_bytes: '512MiB',
    lease_duration: `${LEASE_MS}ms`,
    tools: { slow: SLOW_TOOL },
  };
  const stack = await startStack({ settings, services: [] });
  cleanup.defer(stack.stop);

  const crashPointFile = join(dir, 'crash-point.json');
  const hookOptions = {
    nodeOptions: ['--import', join(import.meta.dirname, 'crash-hook.ts')],
    env: { CRASH_POINT_FILE: crashPointFile },
  };
  const servicesByRole = {};
  async function startRole(role) {
    servicesByRole[role] = await stack.startService(...ROLES[role], hookOptions);
  }
  // A gateway without the crash hook applies the migrations, so that they are not logged as durable writes.
  await (await stack.startService('gateway')).stop();
  await Promise.all(Object.keys(ROLES).map(startRole));

  const resources = cleanup.move();
  return {
    stack,
    postgres,
    rabbitmq,
    servicesByRole,
    startRole,
    dataDir,
    canFillDisk: !mountResult.failed,
    /** Starts a service with the `crashPoint` already set, and stops it. Returns true if it crashed. */
    async tryCrashDuringStartup(role, crashPoint) {
      const env = { ...hookOptions.env, CRASH_AT_START: JSON.stringify(crashPoint) };
      const service = await stack.startService(...ROLES[role], { ...hookOptions, env }).catch(() => undefined);
      return (await service?.stop()) !== 0;
    },
    /** Makes the running service of `role` kill itself when it next reaches `crashPoint`. */
    async setCrashPoint(role, crashPoint) {
      await writeFile(crashPointFile, JSON.stringify(crashPoint));
      servicesByRole[role].sendSignal('SIGUSR2');
      await servicesByRole[role].waitForLog('crash point set');
    },
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
