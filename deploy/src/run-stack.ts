import { once } from 'node:events';
import { join } from 'node:path';
import { type Config, loadConfig } from '@firmstack/config';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { acquireFileLock } from '@firmstack/runtime/file-lock';
import { startGhidraUpgrade } from './setup/ghidra-upgrade.ts';
import { selectPrivateServers, setUpHost } from './setup/index.ts';
import { formatGatewayUrl, writePortFile } from './stack/address.ts';
import { assertPortAvailable, findFreePort } from './stack/ports.ts';
import { waitForGateway } from './stack/readiness.ts';
import { createReadyMessage } from './stack/ready-message.ts';
import { checkExternalServers, getFfmpegWarning } from './stack/requirements.ts';
import { startServers } from './stack/servers.ts';
import { superviseServices } from './stack/services.ts';
import { superviseProcess } from './stack/supervisor.ts';
import { printStatus } from './terminal.ts';

export interface ReadyStack {
  gatewayPort: number;
  restartServices(): Promise<void>;
}

interface StackOptions {
  /** Prints the ready message as one line of JSON. */
  json?: boolean;
  /** Called once the stack is ready. The result is disposed of before the services stop. */
  onReady?(stack: ReadyStack): AsyncDisposable;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The start fails if one service exits this many times in a row before the stack is ready. */
const MAX_STARTUP_EXIT_COUNT = 3;

/**
 * Installs missing dependencies, then runs the private servers and the three services with the settings from the
 * environment and `FS_CONFIG`, until this process receives a stop signal. Resolves when all of them have stopped.
 */
export async function runStack({ json = false, onReady }: StackOptions = {}): Promise<void> {
  const config = loadConfig();
  const stackDir = join(config.data_dir, 'stack');
  // `await using` disposes in reverse order: the services stop, then the servers, and then the lock is released.
  await using _lock = await lockStack(stackDir, config.data_dir);
  const gatewayPort = await selectGatewayPort(config);
  const serverSelection = selectPrivateServers(config);
  await checkExternalServers(config);
  // Read before `setUpHost`, which sets GHIDRA_INSTALL_DIR if the fallback Ghidra is in use.
  const isGhidraConfigured = Boolean(process.env.GHIDRA_INSTALL_DIR);
  await setUpHost({ servers: serverSelection });
  const ffmpegWarning = await getFfmpegWarning();
  if (ffmpegWarning) printStatus(`${ffmpegWarning.detail} ${ffmpegWarning.remedy}`);

  const shutdownController = new AbortController();
  const shutdownRequested = once(shutdownController.signal, 'abort');
  using _signalListeners = abortOnStopSignal(shutdownController);

  printStatus(`Starting Firmstack with its data in ${config.data_dir}`);
  const { postgres, rabbitmq } = await startServers(stackDir, serverSelection);
  await using _postgres = postgres && superviseProcess('Postgres', postgres);
  await using _rabbitmq = rabbitmq && superviseProcess('RabbitMQ', rabbitmq);
  if (shutdownController.signal.aborted) return;

  const serviceEnv = {
    FS_PORT: String(gatewayPort),
    ...(postgres && { FS_DATABASE_URL: postgres.url }),
    ...(rabbitmq && { FS_AMQP_URL: rabbitmq.url }),
  };
  let isReady = false;
  await using services = superviseServices(serviceEnv, config.shutdown_grace, (name, exitCount) => {
    if (isReady || exitCount < MAX_STARTUP_EXIT_COUNT) return;
    const message = `The ${name} service exited ${exitCount} times during startup. See its log above for the cause.`;
    shutdownController.abort(new FirmstackError('service_failed', message));
  });

  await using _portFile = await writePortFile(config.data_dir, gatewayPort);
  const gatewayUrl = formatGatewayUrl(config.host, gatewayPort);
  await waitForGateway(gatewayUrl, shutdownController.signal);
  isReady = !shutdownController.signal.aborted;
  if (isReady && json) process.stdout.write(`${JSON.stringify({ ready: true, url: gatewayUrl })}\n`);
  else if (isReady) process.stdout.write(await createReadyMessage(gatewayUrl, config, rabbitmq));

  // The Ghidra download sets the process-wide HTTP proxy, which the /ready requests above must not use.
  await using _ghidraUpgrade = isReady && !isGhidraConfigured ? startGhidraUpgrade() : undefined;
  await using _callerResources = isReady ? onReady?.({ gatewayPort, restartServices: services.restart }) : undefined;
  await shutdownRequested;
  if (shutdownController.signal.reason instanceof FirmstackError) throw shutdownController.signal.reason;
  printStatus(`Stopping. Running tasks have ${config.shutdown_grace / 1000} s to finish.`);
}

async function lockStack(stackDir: string, dataDir: string): Promise<AsyncDisposable> {
  const lock = await acquireFileLock(join(stackDir, 'lock'));
  if (lock) return lock;
  const remedy = 'Stop that instance, or set another FS_DATA_DIR and FS_PORT.';
  throw new FirmstackError('already_running', `Firmstack is already running on ${dataDir}. ${remedy}`);
}

/** Throws if `port` is in use. Otherwise the readiness check could mistake another program for the gateway. */
async function selectGatewayPort({ host, port }: Config): Promise<number> {
  if (port === 0) return findFreePort();
  await assertPortAvailable(port, host).catch((cause) => {
    const message = `The gateway cannot listen (${getErrorMessage(cause)}). Choose another FS_PORT or FS_HOST.`;
    throw new FirmstackError('port_unavailable', message, { cause });
  });
  return port;
}

/** Repeated signals are ignored, because one Ctrl-C arrives twice: from the terminal, and forwarded by npm. */
function abortOnStopSignal(shutdownController: AbortController): Disposable {
  const listeners = new DisposableStack();
  const addAbortListener = (emitter: NodeJS.EventEmitter, event: string) => {
    const requestShutdown = () => shutdownController.abort();
    emitter.on(event, requestShutdown);
    listeners.defer(() => emitter.off(event, requestShutdown));
  };
  for (const signal of STOP_SIGNALS) addAbortListener(process, signal);
  // A closed terminal or pipe also causes a graceful shutdown.
  for (const output of [process.stdout, process.stderr]) addAbortListener(output, 'error');
  return listeners;
}
