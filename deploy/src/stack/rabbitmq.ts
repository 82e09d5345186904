import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { connect } from 'amqplib';
import { getDeployPath } from '../paths.ts';
import { printStatus } from '../terminal.ts';
import type { ChildProcess } from './child-process.ts';
import { generateSecret, getCredentialsFile, loadCredentials } from './credentials.ts';
import { assertPortListening, LOOPBACK_ADDRESS } from './ports.ts';
import { type PrivateServer, ServerDirectory } from './server-directory.ts';

export interface PrivateBroker extends PrivateServer {
  /** Includes the user name and password. */
  managementUrl: string;
  credentialsFile: string;
  /** Removes every queue, message, vhost and added user. The broker must be stopped or killed. */
  wipe(): Promise<void>;
}

export const RABBITMQ_SERVER_PATH = '/usr/lib/rabbitmq/bin/rabbitmq-server';

/** Maps each environment variable to a path relative to the broker's home directory. */
const RELATIVE_PATHS_BY_VARIABLE = {
  // This file is never created. Setting the variable keeps the broker from reading the system's rabbitmq-env.conf.
  RABBITMQ_CONF_ENV_FILE: 'no-env.conf',
  RABBITMQ_CONFIG_FILE: 'rabbitmq.conf',
  RABBITMQ_ADVANCED_CONFIG_FILE: 'advanced.config',
  RABBITMQ_ENABLED_PLUGINS_FILE: 'enabled_plugins',
  RABBITMQ_MNESIA_BASE: 'data',
  RABBITMQ_LOG_BASE: 'log',
  ERL_CRASH_DUMP: 'erl_crash.dump',
};
const PATH_VARIABLE_ASSIGNMENTS = Object.entries(RELATIVE_PATHS_BY_VARIABLE).map(
  ([name, path]) => `${name}="$HOME/${path}"`,
);

/** Two schedulers without busy waiting, which leaves the CPUs to Ghidra. Erlang distribution listens on loopback. */
const ERLANG_FLAGS = '+S 2:2 +sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}';

async function assertBrokerAcceptsLogin(url: string): Promise<void> {
  const connection = await connect(url, { timeout: 5000 });
  await connection.close();
}

/** Starts RabbitMQ and its management UI on loopback, with all their files under `dir`. */
export async function startRabbitMq(dir: string): Promise<PrivateBroker> {
  const serverDir = await ServerDirectory.open('RabbitMQ', dir, 'rabbitmq');
  const { user, password, ports } = await loadCredentials(dir, ['amqp', 'management', 'distribution', 'epmd']);
  const url = `amqp://${user}:${password}@${LOOPBACK_ADDRESS}:${ports.amqp}`;
  const dataDir = join(serverDir.homeDir, 'data');

  await serverDir.writeFile('.erlang.cookie', generateSecret());
  await serverDir.writeFile('enabled_plugins', '[rabbitmq_management].\n');
  const configLines = [
    await readFile(getDeployPath('rabbitmq.conf'), 'utf8'),
    `listeners.tcp.1 = ${LOOPBACK_ADDRESS}:${ports.amqp}`,
    `management.tcp.ip = ${LOOPBACK_ADDRESS}`,
    `management.tcp.port = ${ports.management}`,
    `default_user = ${user}`,
    `default_pass = ${password}`,
  ];
  await serverDir.writeFile('rabbitmq.conf', `${configLines.join('\n')}\n`);

  const epmdEnv = { ERL_EPMD_ADDRESS: LOOPBACK_ADDRESS, ERL_EPMD_PORT: String(ports.epmd) };
  const env = {
    ...epmdEnv,
    RABBITMQ_NODENAME: 'firmstack@localhost',
    RABBITMQ_DIST_PORT: String(ports.distribution),
    RABBITMQ_SERVER_ERL_ARGS: ERLANG_FLAGS,
    // Makes the start script exec the broker instead of waiting on it, so that signals reach the broker itself.
    RUNNING_UNDER_SYSTEMD: 'true',
  };

  /** The AMQP listener opens last during startup, so a connection that is rejected after that is a permanent error. */
  const probeBroker = async () => {
    await assertPortListening(ports.management);
    await assertPortListening(ports.amqp);
    await assertBrokerAcceptsLogin(url).catch((cause) => {
      throw new FirmstackError('server_failed', `the broker rejected the connection (${getErrorMessage(cause)})`, {
        cause,
      });
    });
  };

  let child: ChildProcess;
  let exited: Promise<string>;
  const startProcesses = async () => {
    // If epmd, Erlang's name server, is not running, Erlang starts it as a daemon that outlives the broker.
    const epmd = serverDir.runProgram(['epmd'], 'SIGKILL', epmdEnv);
    await serverDir.waitUntilReady(epmd, () => assertPortListening(ports.epmd));
    child = serverDir.runScript(
      `export ${PATH_VARIABLE_ASSIGNMENTS.join(' ')} && exec ${RABBITMQ_SERVER_PATH}`,
      'SIGKILL',
      env,
    );
    exited = child.exited.finally(() => epmd.stop('SIGKILL'));
    await serverDir.waitUntilReady(child, probeBroker).catch((error) => exited.then(() => Promise.reject(error)));
  };
  const stopBroker = async (signal: NodeJS.Signals) => void (await Promise.all([child.stop(signal), exited]));

  const broker: PrivateBroker = {
    url,
    managementUrl: `http://${user}:${password}@${LOOPBACK_ADDRESS}:${ports.management}`,
    credentialsFile: getCredentialsFile(dir),
    async start() {
      if (!existsSync(dataDir)) return startProcesses();
      await startProcesses().catch(async () => {
        // A power failure can corrupt RabbitMQ's files. Deleting them is safe, because Postgres stores every task.
        printStatus(
          'RabbitMQ failed to start with its existing data, so it starts empty. Queued tasks are dispatched again.',
        );
        await broker.wipe();
        await startProcesses();
      });
    },
    stop: () => stopBroker('SIGTERM'),
    kill: () => stopBroker('SIGKILL'),
    waitForExit: () => exited,
    wipe: () => rm(dataDir, { recursive: true, force: true }),
  };
  await broker.start();
  return broker;
}
