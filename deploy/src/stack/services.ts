import { join } from 'node:path';
import { ROOT_DIR } from '../paths.ts';
import { startChildProcess } from './child-process.ts';
import { formatLogLine } from './log-lines.ts';
import { type RestartableProcess, superviseProcess } from './supervisor.ts';

interface SupervisedServices extends AsyncDisposable {
  /** Stops all services and starts them again immediately, which also resets their restart backoff. */
  restart(): Promise<void>;
}

const SERVICE_NAMES = ['gateway', 'preparation', 'analysis'];

/** The time that a service has after `shutdown_grace` to requeue its tasks, before it is killed. */
const REQUEUE_TIMEOUT_MS = 10_000;

function startService(name: string, env: Record<string, string>, shutdownGraceMs: number): RestartableProcess {
  const spawnService = () =>
    startChildProcess([process.execPath, join(ROOT_DIR, 'services', name, 'src', 'main.ts')], {
      env,
      parentDeathSignal: 'SIGKILL',
      onLine: (line) => process.stdout.write(`${formatLogLine(name, line)}\n`),
    });
  let child = spawnService();
  return {
    async start() {
      child = spawnService();
    },
    stop: () => child.stop('SIGTERM', shutdownGraceMs + REQUEUE_TIMEOUT_MS),
    waitForExit: () => child.exited,
  };
}

/** Starts the three services and restarts any that exits. Disposal stops them concurrently. */
export function superviseServices(
  env: Record<string, string>,
  shutdownGraceMs: number,
  onExit: (serviceName: string, consecutiveExitCount: number) => void,
): SupervisedServices {
  const startSupervisors = () =>
    SERVICE_NAMES.map((name) =>
      superviseProcess(`The ${name} service`, startService(name, env, shutdownGraceMs), (exitCount) =>
        onExit(name, exitCount),
      ),
    );
  let supervisors = startSupervisors();
  const stopSupervisors = async () => {
    await Promise.all(supervisors.map((supervisor) => supervisor[Symbol.asyncDispose]()));
  };
  return {
    async restart() {
      await stopSupervisors();
      supervisors = startSupervisors();
    },
    [Symbol.asyncDispose]: stopSupervisors,
  };
}
