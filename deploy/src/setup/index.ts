import { delimiter, join } from 'node:path';
import { type Config, loadConfig } from '@firmstack/config';
import { getCacheDir, locateToolchain } from '@firmstack/ghidra';
import { acquireFileLock } from '@firmstack/runtime/file-lock';
import { listSupportedPostgresVersions } from '../stack/postgres.ts';
import type { ServerSelection } from '../stack/servers.ts';
import { printStatus } from '../terminal.ts';
import { installPackages, readPackageList } from './apt.ts';
import { planGhidraInstall } from './ghidra.ts';
import { installJdk, listJdkPackages } from './jdk.ts';
import { setUpSandbox } from './sandbox.ts';
import { buildWebUi } from './web.ts';

interface SetupOptions {
  servers: ServerSelection;
  /** Also installs the packages in deploy/packages/test.txt. */
  includesTestPackages?: boolean;
  /** Fails instead of installing the fallback Ghidra from Maven. */
  requiresOfficialGhidra?: boolean;
}

/** Ghidra ships its decompiler for x86-64 only, so Arm hosts emulate it. */
const EMULATOR_PACKAGES = ['qemu-user', 'libc6-amd64-cross', 'libstdc++6-amd64-cross'];

/** These directories contain some file system tools, and are not on the PATH of an unprivileged user. */
const SBIN_DIRS = ['/usr/sbin', '/sbin'];

const LOCK_WAIT_MESSAGE_INTERVAL_SECONDS = 30;

/** Selects the servers for which `config` has no URL. */
export const selectPrivateServers = (config: Config): ServerSelection => ({
  postgres: !config.database_url,
  rabbitmq: !config.amqp_url,
});

export async function listSystemPackages({ servers, includesTestPackages }: SetupOptions): Promise<string[]> {
  const excludedPackages = [
    // If a supported version is already installed, the postgresql package would add a second system-wide cluster.
    (!servers.postgres || listSupportedPostgresVersions().length > 0) && 'postgresql',
    !servers.rabbitmq && 'rabbitmq-server',
  ];
  return [
    ...(await readPackageList('runtime')),
    ...(includesTestPackages ? await readPackageList('test') : []),
    ...(process.arch === 'arm64' ? EMULATOR_PACKAGES : []),
  ].filter((name) => !excludedPackages.includes(name));
}

/** Installs the missing system packages, JDK and Ghidra, builds the web UI, and prepares the sandbox and the PATH. */
export async function setUpHost(options: SetupOptions): Promise<void> {
  await using _lock = await acquireSetupLock();
  const ghidraPlan = await planGhidraInstall({ requiresOfficial: options.requiresOfficialGhidra });
  await installPackages([...(await listSystemPackages(options)), ...ghidraPlan.packages, ...(await listJdkPackages())]);
  await installJdk();
  await ghidraPlan.install();
  appendSbinToPath();
  // `locateToolchain` compiles the adapter, so an incompatible Ghidra is reported here and not at the first upload.
  await Promise.all([locateToolchain(), buildWebUi()]);
  await setUpSandbox(loadConfig());
}

/** Performs the part of `setUpHost` that unit tests need: no servers, JDK, Ghidra or web UI. */
export async function setUpUnitTests(): Promise<void> {
  await using _lock = await acquireSetupLock();
  await installPackages(
    await listSystemPackages({ servers: { postgres: false, rabbitmq: false }, includesTestPackages: true }),
  );
  appendSbinToPath();
  await setUpSandbox(loadConfig());
}

function appendSbinToPath(): void {
  process.env.PATH = [process.env.PATH, ...SBIN_DIRS].join(delimiter);
}

/** Serializes the setup of all of a user's stacks, because they share one cache directory. */
async function acquireSetupLock(): Promise<AsyncDisposable> {
  for (;;) {
    const lock = await acquireFileLock(join(getCacheDir(), 'setup.lock'), LOCK_WAIT_MESSAGE_INTERVAL_SECONDS);
    if (lock) return lock;
    printStatus('Waiting for another Firmstack process to finish installing');
  }
}
