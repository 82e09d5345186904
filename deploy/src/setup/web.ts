import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT_DIR, WEB_DIR } from '../paths.ts';
import { printStatus } from '../terminal.ts';

/** The inputs of the build. The web UI imports only the workspace packages api and model. */
const BUILD_INPUT_GLOBS = [
  'pnpm-lock.yaml',
  'packages/web/*.*',
  'packages/web/public/**',
  'packages/{web,api,model}/src/**',
];

const getMtimeMs = (path: string) => statSync(join(ROOT_DIR, path), { throwIfNoEntry: false })?.mtimeMs ?? -1;

/** Builds the web UI if the build is missing or older than any of its inputs. */
export async function buildWebUi(): Promise<void> {
  const buildTimeMs = getMtimeMs('packages/web/dist/index.html');
  if (globSync(BUILD_INPUT_GLOBS, { cwd: ROOT_DIR }).every((path) => getMtimeMs(path) <= buildTimeMs)) return;
  printStatus('Building the web UI');
  const { scripts } = JSON.parse(readFileSync(join(WEB_DIR, 'package.json'), 'utf8'));
  await execa('sh', ['-c', scripts.build], { cwd: WEB_DIR, preferLocal: true, env: { NODE_ENV: 'production' } });
}
