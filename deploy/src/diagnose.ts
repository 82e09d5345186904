import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Config, getSandboxOptions, loadConfig } from '@firmstack/config';
import { locateToolchain } from '@firmstack/ghidra';
import { GiB, getErrorMessage, getGhidraFallbackWarning } from '@firmstack/model';
import { checkBroker } from '@firmstack/queue';
import { Sandbox } from '@firmstack/runtime/sandbox';
import { formatInstallCommand, listMissingPackages } from './setup/apt.ts';
import { listSystemPackages, selectPrivateServers } from './setup/index.ts';
import { formatAppArmorInstallCommand, isBlockedByAppArmor } from './setup/sandbox.ts';
import { selectPostgresVersion } from './stack/postgres.ts';
import { RABBITMQ_SERVER_PATH } from './stack/rabbitmq.ts';
import { checkPostgresServer, getFfmpegWarning } from './stack/requirements.ts';

/** The result of one check of `firmstack doctor`. */
export interface Finding {
  name: string;
  /** A `warning` does not prevent Firmstack from running. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  /** How to fix the problem, unless `detail` already includes that. */
  remedy?: string;
}

type CheckResult = Omit<Finding, 'name'>;

const createSuccess = (detail: string): CheckResult => ({ status: 'ok', detail });
const createWarning = (detail: string, remedy: string): CheckResult => ({ status: 'warning', detail, remedy });
const createFailure = (detail: string, remedy?: string): CheckResult => ({ status: 'failed', detail, remedy });

const INSTALL_REMEDY = 'Run `firmstack up` or `npm start`, which installs the missing dependencies.';
const MIN_FREE_DISK_BYTES = 10 * GiB;

/** Checks each dependency, without installing or starting anything. */
export async function diagnoseDependencies(): Promise<Finding[]> {
  let config: Config;
  try {
    config = loadConfig();
  } catch (error) {
    return [{ name: 'Settings', ...createFailure(getErrorMessage(error)) }];
  }
  const checksByName: Record<string, (config: Config) => Promise<CheckResult>> = {
    Settings: async () => createSuccess(config.config_file ?? 'the defaults and the environment'),
    Node: async () => createSuccess(process.versions.node),
    'System packages': checkPackages,
    Ghidra: checkGhidra,
    Postgres: checkPostgres,
    RabbitMQ: checkRabbitMq,
    Sandbox: checkSandbox,
    'Data directory': checkDataDir,
  };
  return Promise.all(
    Object.entries(checksByName).map(async ([name, runCheck]) => ({
      name,
      ...(await runCheck(config).catch((error) => createFailure(getErrorMessage(error)))),
    })),
  );
}

async function checkPackages(config: Config): Promise<CheckResult> {
  const requiredPackages = await listSystemPackages({ servers: selectPrivateServers(config) });
  const missingPackages = await listMissingPackages(requiredPackages);
  if (missingPackages.length > 0) {
    return createFailure(`missing: ${missingPackages.join(', ')}`, `Run: ${formatInstallCommand(missingPackages)}`);
  }
  const ffmpegWarning = await getFfmpegWarning();
  return ffmpegWarning ? createWarning(ffmpegWarning.detail, ffmpegWarning.remedy) : createSuccess('all installed');
}

async function checkGhidra(): Promise<CheckResult> {
  const { ghidra, jdk, isEmulated } = await locateToolchain();
  const detail = `${ghidra.version} at ${ghidra.path}, on JDK ${jdk.version} at ${jdk.home}`;
  const fallbackWarning = getGhidraFallbackWarning(ghidra.version);
  if (fallbackWarning) return createWarning(`${detail}. ${fallbackWarning.detail}`, fallbackWarning.remedy);
  if (!isEmulated) return createSuccess(detail);
  const remedy = "Build Ghidra's native programs for this machine, and set GHIDRA_INSTALL_DIR to that installation.";
  return createWarning(`${detail}; its decompiler is emulated, which is several times slower`, remedy);
}

async function checkPostgres({ database_url: url, data_dir }: Config): Promise<CheckResult> {
  if (!url) return createSuccess(`${selectPostgresVersion(join(data_dir, 'stack', 'postgres'))}, private`);
  const { host } = new URL(url);
  try {
    return createSuccess(`${await checkPostgresServer(url)} at ${host}`);
  } catch (error) {
    return createFailure(
      `${host}: ${getErrorMessage(error)}`,
      'Correct database_url, or unset it for a private Postgres.',
    );
  }
}

async function checkRabbitMq({ amqp_url: url }: Config): Promise<CheckResult> {
  if (!url) {
    return existsSync(RABBITMQ_SERVER_PATH) ? createSuccess('private') : createFailure('not installed', INSTALL_REMEDY);
  }
  const { host } = new URL(url);
  return checkBroker(url).then(
    (version) => createSuccess(`${version} at ${host}`),
    (error) =>
      createFailure(`${host}: ${getErrorMessage(error)}`, 'Correct amqp_url, or unset it for a private RabbitMQ.'),
  );
}

async function checkSandbox(config: Config): Promise<CheckResult> {
  try {
    const { kind } = await Sandbox.create(getSandboxOptions(config));
    if (kind !== 'none') return createSuccess(`tools run confined by ${kind}`);
    return createWarning('tools run unconfined', 'Remove the setting "sandbox: none" (FS_SANDBOX).');
  } catch (error) {
    return createFailure(
      getErrorMessage(error),
      isBlockedByAppArmor(error) ? `Run: ${formatAppArmorInstallCommand()}` : undefined,
    );
  }
}

async function checkDataDir({ data_dir: dataDir }: Config): Promise<CheckResult> {
  let nearestExistingDir = dataDir;
  while (!existsSync(nearestExistingDir)) nearestExistingDir = dirname(nearestExistingDir);
  try {
    accessSync(nearestExistingDir, constants.W_OK);
  } catch {
    return createFailure(`${nearestExistingDir} is not writable`, 'Change its owner, or set FS_DATA_DIR.');
  }
  const { bavail, bsize } = statfsSync(nearestExistingDir);
  const freeBytes = bavail * bsize;
  const detail = `${dataDir}, ${(freeBytes / GiB).toFixed(1)} GiB free`;
  return freeBytes < MIN_FREE_DISK_BYTES
    ? createWarning(detail, 'Free disk space, or set FS_DATA_DIR.')
    : createSuccess(detail);
}
