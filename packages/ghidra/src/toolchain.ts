import { existsSync, globSync, readFileSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { FirmstackError, getErrorMessage, hashBlake3 } from '@firmstack/model';
import { execa } from 'execa';
import { findGhidra, findJdk, type GhidraInstallation, getCacheDir, type Jdk } from './installations.ts';

export interface Toolchain {
  ghidra: GhidraInstallation;
  jdk: Jdk;
  /** The directory that contains `adapter.jar`. */
  adapterDir: string;
  /** The digest of the adapter's Java source. It is part of the cache key of `adapterDir`, but not of a profile. */
  sourceDigest: string;
  /** Whether Ghidra's native programs run under qemu-user, which is several times slower. */
  isEmulated: boolean;
}

const SOURCE_DIR = join(import.meta.dirname, '../java');

/** Finds Ghidra and a JDK, and compiles the adapter unless it is cached. */
export async function locateToolchain(): Promise<Toolchain> {
  const ghidra = findGhidra();
  if (!ghidra) {
    const message = 'Ghidra is not installed. Run `npm start`, which installs it, or set GHIDRA_INSTALL_DIR.';
    throw new FirmstackError('ghidra_missing', message);
  }
  const jdk = findJdk(ghidra.minJavaVersion);
  if (!jdk) {
    const message = `Analysis with Ghidra ${ghidra.version} needs JDK ${ghidra.minJavaVersion} or later. Run \`npm start\`, which installs one, or set JAVA_HOME.`;
    throw new FirmstackError('jdk_missing', message);
  }
  const sourceFiles = globSync('**/*.java', { cwd: SOURCE_DIR }).sort();
  const sourceDigest = hashBlake3(
    sourceFiles.map((name) => `${name} ${hashBlake3(readFileSync(join(SOURCE_DIR, name)))}`).join('\n'),
  );
  const cacheKey = hashBlake3([sourceDigest, ghidra.revision, ghidra.path, jdk.home].join('\n')).slice(0, 24);
  const isEmulated = process.arch === 'arm64' && !ghidra.hasArmExecutables;
  const toolchain = {
    ghidra,
    jdk,
    sourceDigest,
    adapterDir: join(getCacheDir(), 'adapter', cacheKey),
    isEmulated,
  };
  if (!existsSync(toolchain.adapterDir)) await compileAdapter(toolchain, sourceFiles);
  return toolchain;
}

/**
 * Builds in a temporary directory and renames it to `adapterDir`, so that concurrent builds leave one complete result.
 */
async function compileAdapter({ ghidra, jdk, adapterDir }: Toolchain, sourceFiles: string[]): Promise<void> {
  await mkdir(dirname(adapterDir), { recursive: true });
  const buildDir = await mkdtemp(join(dirname(adapterDir), '.building-'));
  const classesDir = join(buildDir, 'classes');
  const fastStartupOptions = ['-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC'];
  try {
    const javacOptions = ['-proc:none', '-nowarn', '-cp', ghidra.classPath.join(delimiter), '-d', classesDir];
    await execa(join(jdk.home, 'bin/javac'), [...fastStartupOptions, ...javacOptions, ...sourceFiles], {
      cwd: SOURCE_DIR,
    });
    const jarArguments = [
      '-cfm',
      join(buildDir, 'adapter.jar'),
      join(SOURCE_DIR, 'MANIFEST.MF'),
      '-C',
      classesDir,
      '.',
    ];
    await execa(join(jdk.home, 'bin/jar'), [...fastStartupOptions, ...jarArguments]);
    await rm(classesDir, { recursive: true });
    await chmod(buildDir, 0o755);
    await rename(buildDir, adapterDir);
  } catch (error) {
    if (existsSync(adapterDir)) return;
    const detail = (error as { stderr?: string }).stderr || getErrorMessage(error);
    const message = `The adapter does not compile against Ghidra ${ghidra.version} at ${ghidra.path}. Use Ghidra 10.3 or 12.1.\n${detail}`;
    throw new FirmstackError('adapter_not_compiled', message, { cause: error });
  } finally {
    await rm(buildDir, { recursive: true, force: true });
  }
}
