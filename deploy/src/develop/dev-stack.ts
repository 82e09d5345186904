import { delimiter, join } from 'node:path';
import { ROOT_DIR, WEB_DIR } from '../paths.ts';
import { type ReadyStack, runStack } from '../run-stack.ts';
import { startChildProcess } from '../stack/child-process.ts';
import { printStatus } from '../terminal.ts';
import { watchDirectories } from './directory-watcher.ts';

/** The sources that the services run. Vite watches the web UI, and the CLI is loaded again for each command. */
const WATCHED_DIR_GLOBS = ['packages/!(web|cli)/src', 'packages/ghidra/java', 'services/*/src'];

/** Starts Vite's development server, which reloads the page on a change and proxies /api to `gatewayPort`. */
function startWebDevServer(gatewayPort: number): AsyncDisposable {
  const vite = startChildProcess(['vite', '--configLoader=native'], {
    cwd: WEB_DIR,
    env: { FS_PORT: String(gatewayPort), PATH: [join(WEB_DIR, 'node_modules/.bin'), process.env.PATH].join(delimiter) },
    parentDeathSignal: 'SIGKILL',
    onLine: (line) => line.trim() && printStatus(`Web UI: ${line.trim()}`),
  });
  return { [Symbol.asyncDispose]: () => vite.stop('SIGTERM') };
}

function startSourceWatchers({ gatewayPort, restartServices }: ReadyStack): AsyncDisposable {
  const resources = new AsyncDisposableStack();
  resources.use(startWebDevServer(gatewayPort));
  resources.use(
    watchDirectories(ROOT_DIR, WATCHED_DIR_GLOBS, async (changedPath) => {
      printStatus(`Restarting the services, because ${changedPath} changed`);
      await restartServices();
    }),
  );
  return resources;
}

/** Runs the stack as `npm start` does, and reloads the services and the web UI when their sources change. */
export async function runDevStack(): Promise<void> {
  // A restart waits this long for running tasks. Interrupted tasks are queued again.
  process.env.FS_SHUTDOWN_GRACE ??= '1s';
  await runStack({ onReady: startSourceWatchers });
}
