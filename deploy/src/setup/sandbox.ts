import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, getSandboxOptions } from '@firmstack/config';
import { getCacheDir } from '@firmstack/ghidra';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { Sandbox, SOURCE_DIRS } from '@firmstack/runtime/sandbox';
import { execa } from 'execa';
import { getDeployPath } from '../paths.ts';
import { formatRootCommand, runScriptAsRoot } from './root-command.ts';

interface AppArmorPaths {
  /** The sysctl that is 1 if a program needs a profile to use a user namespace. */
  restrictionFile: string;
  profileFile: string;
}

const APPARMOR_PATHS: AppArmorPaths = {
  restrictionFile: '/proc/sys/kernel/apparmor_restrict_unprivileged_userns',
  profileFile: '/etc/apparmor.d/firmstack-bwrap',
};

/** Matches bubblewrap's error when it cannot create a user namespace, or has no capabilities in it. */
const NAMESPACE_ERROR_PATTERN = /bwrap: .*(uid map|RTM_NEWADDR|namespace).*(Permission denied|not permitted)/;

const getInstallerArgs = ({ profileFile }: AppArmorPaths) => [
  getDeployPath('install-apparmor-profile.sh'),
  profileFile,
];

export const formatAppArmorInstallCommand = () => formatRootCommand(getInstallerArgs(APPARMOR_PATHS));

/** Returns true if `error`, from `Sandbox.create`, is one that an AppArmor profile for bubblewrap fixes. */
export function isBlockedByAppArmor(error: unknown, { restrictionFile } = APPARMOR_PATHS): boolean {
  if (!NAMESPACE_ERROR_PATTERN.test(getErrorMessage(error))) return false;
  return existsSync(restrictionFile) && readFileSync(restrictionFile, 'utf8').trim() === '1';
}

/** Prepares the host for the configured sandbox. If that fails, the error includes the remedy. */
export async function setUpSandbox(config: Config, appArmorPaths = APPARMOR_PATHS): Promise<void> {
  const options = getSandboxOptions(config);
  const sandbox = await Sandbox.create(options).catch(async (error) => {
    if (!isBlockedByAppArmor(error, appArmorPaths)) throw error;
    const description = `Installing ${appArmorPaths.profileFile}, which lets bubblewrap create user namespaces`;
    await runScriptAsRoot(description, getInstallerArgs(appArmorPaths)).catch((cause) => {
      const message = `${getErrorMessage(error)}\n\nInstalling an AppArmor profile fixes this. ${getErrorMessage(cause)}`;
      throw new FirmstackError('sandbox_unavailable', message, { cause });
    });
    return Sandbox.create(options);
  });
  if (sandbox.runsAsToolUser) await makeProgramsReadable();
}

/** Makes the sources and cached programs world-readable. Under umask 077, the sandbox user could not read them. */
async function makeProgramsReadable(): Promise<void> {
  const cachedDirs = globSync('{adapter,ghidra,jdk,node}', { cwd: getCacheDir() }).map((name) =>
    join(getCacheDir(), name),
  );
  const notWorldReadablePredicate = ['!', '-type', 'l', '!', '-perm', '-o=r'];
  await execa('find', [
    '-H',
    ...SOURCE_DIRS,
    ...cachedDirs,
    '-ignore_readdir_race',
    ...notWorldReadablePredicate,
    '-exec',
    'chmod',
    'o+rX',
    '{}',
    '+',
  ]);
}
