import { existsSync, globSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { FirmstackError, hashBlake3 } from '@firmstack/model';
import { execaSync } from 'execa';

export interface GhidraInstallation {
  /** An unpacked release, or a single-jar build. */
  kind: 'release' | 'jar';
  /** The release's directory, or the jar. */
  path: string;
  version: string;
  /** A hash that distinguishes builds of one version. It does not depend on the host. */
  revision: string;
  /** The oldest JDK version that both this Ghidra and the adapter support. */
  minJavaVersion: number;
  classPath: string[];
  /** Whether the native decompiler is built for Linux on AArch64. Official releases leave that build to the user. */
  hasArmExecutables: boolean;
}

export interface Jdk {
  home: string;
  /** The feature release, such as 25. */
  version: number;
}

/** The Java version that the adapter's source requires. */
export const JAVA_VERSION = 25;

const PROPERTIES_FILE = 'Ghidra/application.properties';

/** Returns the directory for downloads and compiled adapters, which all of a user's stacks share. */
export function getCacheDir(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'firmstack');
}

/**
 * Returns the Ghidra in `GHIDRA_INSTALL_DIR` if that is set, else the newest cached release, else the newest cached
 * jar.
 */
export function findGhidra(): GhidraInstallation | undefined {
  const installDir = process.env.GHIDRA_INSTALL_DIR;
  if (installDir) {
    const ghidra = readRelease(installDir) ?? readJar(installDir);
    if (ghidra) return ghidra;
    const message = `GHIDRA_INSTALL_DIR is ${installDir}, which has no ${PROPERTIES_FILE}. Set it to an unpacked Ghidra release, or unset it.`;
    throw new FirmstackError('ghidra_missing', message);
  }
  const cachedDirs = listVisibleChildren(join(getCacheDir(), 'ghidra'));
  const findNewest = (readInstallation: (dir: string) => GhidraInstallation | undefined) =>
    cachedDirs
      .flatMap((dir) => readInstallation(dir) ?? [])
      .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }))[0];
  return findNewest(readRelease) ?? findNewest(readJar);
}

/**
 * Returns a JDK of at least `minJavaVersion`. Searches `JAVA_HOME`, `PATH`, the system's JDKs and the cache, in that
 * order. Among several, the oldest is preferred as the most likely to be compatible with Ghidra.
 */
export function findJdk(minJavaVersion = JAVA_VERSION): Jdk | undefined {
  const findOldestSupported = (jdkDirs: string[]) =>
    jdkDirs
      .flatMap((home) => readJdk(home) ?? [])
      .filter((jdk) => jdk.version >= minJavaVersion)
      .sort((a, b) => a.version - b.version)[0];
  const { JAVA_HOME, PATH = '' } = process.env;
  const javacFile = PATH.split(delimiter)
    .map((dir) => join(dir, 'javac'))
    .find((file) => existsSync(file));
  return (
    findOldestSupported(JAVA_HOME ? [JAVA_HOME] : []) ??
    findOldestSupported(javacFile ? [join(realpathSync(javacFile), '../..')] : []) ??
    findOldestSupported(listVisibleChildren('/usr/lib/jvm')) ??
    // A conda package keeps its JDK in lib/jvm.
    findOldestSupported(listVisibleChildren(join(getCacheDir(), 'jdk')).flatMap((dir) => [dir, join(dir, 'lib/jvm')]))
  );
}

/** Excludes dot files, because unfinished downloads have such names. */
function listVisibleChildren(dir: string): string[] {
  return listMatchingPaths(dir, '*');
}

function listMatchingPaths(dir: string, pattern: string): string[] {
  return globSync(pattern, { cwd: dir })
    .sort()
    .map((name) => join(dir, name));
}

function readRelease(dir: string): GhidraInstallation | undefined {
  if (!existsSync(join(dir, PROPERTIES_FILE))) return undefined;
  const path = realpathSync(dir);
  const classPath = [
    ...listMatchingPaths(path, 'Ghidra/patch/*.jar'),
    ...listMatchingPaths(path, 'Ghidra/*/*/lib/*.jar'),
  ];
  // The module list is part of the revision, because installed extensions add analyzers.
  const moduleManifests = globSync('Ghidra/*/*/Module.manifest', { cwd: path }).sort();
  const hasArmExecutables =
    listMatchingPaths(path, 'Ghidra/Features/Decompiler/{,build/}os/linux_arm_64/decompile').length > 0;
  const buildInfo = parseBuildInfo(readFileSync(join(path, PROPERTIES_FILE), 'utf8'), moduleManifests);
  return { kind: 'release', path, classPath, hasArmExecutables, ...buildInfo };
}

function readJar(dir: string): GhidraInstallation | undefined {
  if (!existsSync(join(dir, 'ghidra.jar'))) return undefined;
  const path = realpathSync(join(dir, 'ghidra.jar'));
  const properties = execaSync('unzip', ['-p', path, `_Root/${PROPERTIES_FILE}`]).stdout;
  return {
    kind: 'jar',
    path,
    classPath: [path],
    hasArmExecutables: false,
    ...parseBuildInfo(properties, [String(statSync(path).size)]),
  };
}

function parseBuildInfo(properties: string, revisionInputs: string[]) {
  const getProperty = (key: string) =>
    properties
      .split('\n')
      .find((line) => line.startsWith(`${key}=`))
      ?.slice(key.length + 1)
      .trim();
  const version = getProperty('application.version');
  const minJavaVersion = Math.max(JAVA_VERSION, Number(getProperty('application.java.min')));
  if (!version || !minJavaVersion) {
    throw new FirmstackError(
      'ghidra_missing',
      `Ghidra's ${PROPERTIES_FILE} lacks application.version or application.java.min. Install Ghidra again.`,
    );
  }
  return { version, minJavaVersion, revision: hashBlake3([properties, ...revisionInputs].join('\n')).slice(0, 16) };
}

function readJdk(dir: string): Jdk | undefined {
  if (!['bin/javac', 'release'].every((name) => existsSync(join(dir, name)))) return undefined;
  const version = /^JAVA_VERSION="(\d+)/m.exec(readFileSync(join(dir, 'release'), 'utf8'))?.[1];
  return version ? { home: realpathSync(dir), version: Number(version) } : undefined;
}
