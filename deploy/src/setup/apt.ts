import { readFile } from 'node:fs/promises';
import { FirmstackError } from '@firmstack/model';
import { execa, execaSync } from 'execa';
import { getDeployPath } from '../paths.ts';
import { formatRootCommand, runScriptAsRoot } from './root-command.ts';

/** Returns the lines of deploy/packages/`name`.txt, without comments and duplicates. */
export async function readPackageList(name: 'runtime' | 'test'): Promise<string[]> {
  const lines = (await readFile(getDeployPath('packages', `${name}.txt`), 'utf8')).split('\n');
  return [...new Set(lines.map((line) => line.replace(/#.*/, '').trim()).filter(Boolean))];
}

/** Maps each installed package to its version. The version of a virtual package is the empty string. */
async function readInstalledVersions(): Promise<Map<string, string>> {
  const format = ['db:Status-Status', 'Package', 'Version', 'Provides'].map((field) => `\${${field}}`).join('\t');
  const { stdout } = await execa('dpkg-query', ['--show', `--showformat=${format}\n`]).catch((cause) => {
    const message =
      'Failed to run dpkg-query. Automatic setup requires Debian or Ubuntu. On other systems, use "docker compose up".';
    throw new FirmstackError('unsupported_system', message, { cause });
  });
  const versionsByPackage = new Map<string, string>();
  for (const line of stdout.split('\n')) {
    const [status, name = '', version = '', provides = ''] = line.split('\t');
    if (status !== 'installed') continue;
    versionsByPackage.set(name, version);
    for (const [virtualName] of provides.matchAll(/(?<=^|, )[^ ,]+/g)) {
      versionsByPackage.set(virtualName, versionsByPackage.get(virtualName) ?? '');
    }
  }
  return versionsByPackage;
}

/** Returns the unsatisfied `dependencies`, which use Debian's syntax: "a", or "a | b (<< 2)". */
export async function listMissingPackages(dependencies: string[]): Promise<string[]> {
  const versionsByPackage = await readInstalledVersions();
  const isSatisfied = (alternative: string) => {
    const [name = '', ...constraint] = alternative.split(/[\s()]+/).filter(Boolean);
    const version = versionsByPackage.get(name);
    if (version === undefined || constraint.length === 0) return version !== undefined;
    return !execaSync('dpkg', ['--compare-versions', version, ...constraint], { reject: false }).failed;
  };
  return dependencies.filter((dependency) => !dependency.split('|').some(isSatisfied));
}

const getInstallerArgs = (packages: string[]) => [getDeployPath('install-packages.sh'), ...packages];

export const formatInstallCommand = (packages: string[]) => formatRootCommand(getInstallerArgs(packages));

export async function installPackages(dependencies: string[]): Promise<void> {
  const unsatisfiedDependencies = await listMissingPackages([...new Set(dependencies)]);
  if (unsatisfiedDependencies.length === 0) return;
  await runScriptAsRoot(
    `Installing system packages: ${unsatisfiedDependencies.join(', ')}`,
    getInstallerArgs(unsatisfiedDependencies),
  );
}
