import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findGhidra, getCacheDir } from '@firmstack/ghidra';
import {
  FALLBACK_GHIDRA_VERSION,
  FirmstackError,
  getErrorCode,
  getErrorMessage,
  PINNED_GHIDRA_VERSION,
} from '@firmstack/model';
import { execa } from 'execa';
import { printStatus } from '../terminal.ts';
import { downloadFile, getDownloadsDir, installDirectory, unpackArchive, verifyChecksum } from './download.ts';

export const GHIDRA_RELEASE = {
  version: PINNED_GHIDRA_VERSION,
  url: 'https://github.com/NationalSecurityAgency/ghidra/releases/download/Ghidra_12.1.3_build/ghidra_12.1.3_PUBLIC_20260817.zip',
  sha256: '93a5d11a9ad510622acaaf908c556a7b9b764d338e78a7567f3689bf5081fd54',
};

/** The Joern project's single-jar build, for machines that can access only package registries. */
const FALLBACK_JAR = {
  version: FALLBACK_GHIDRA_VERSION,
  mavenVersion: '10.3_PUBLIC_20230510',
  sha256: 'f5381bce06f561fa9fa6360c01a943f14c74950c97d0c5d16b339974f628c290',
};

/** A deferred Ghidra installation. Its system packages are known in advance, so one apt call can install them all. */
interface GhidraInstallPlan {
  /** The system packages that `install` requires. */
  packages: string[];
  install(): Promise<void>;
}

export async function planGhidraInstall({
  release = GHIDRA_RELEASE,
  requiresOfficial = false,
}): Promise<GhidraInstallPlan> {
  if (isGhidraInstalled()) return { packages: [], install: async () => pinFallbackGhidra() };

  printStatus(`Downloading Ghidra ${release.version}`);
  try {
    const archiveFile = await downloadFile(release);
    return { packages: [], install: () => unpackArchive(archiveFile, getGhidraDir(release.version)) };
  } catch (error) {
    // Only a failed download falls back to Maven. A checksum mismatch stops the setup.
    if (requiresOfficial || getErrorCode(error) !== 'download_failed') throw error;
    printStatus(`${getErrorMessage(error)} Installing Ghidra ${FALLBACK_JAR.version} from Maven instead.`);
    return { packages: ['maven'], install: () => installFallbackJar().then(pinFallbackGhidra) };
  }
}

export const getGhidraDir = (version: string) => join(getCacheDir(), 'ghidra', version);

/**
 * Sets GHIDRA_INSTALL_DIR if the fallback is in use. All child processes then keep that Ghidra when a release is
 * installed in the background, and the stacks that tests start do not retry the download.
 */
function pinFallbackGhidra(): void {
  const ghidra = findGhidra();
  if (ghidra?.kind === 'jar') process.env.GHIDRA_INSTALL_DIR ||= dirname(ghidra.path);
}

function isGhidraInstalled(): boolean {
  try {
    return findGhidra() !== undefined;
  } catch (error) {
    // The jar is in the cache, but reading its version requires unzip, which is not installed yet.
    if (getErrorCode(error) === 'ENOENT') return true;
    throw error;
  }
}

async function installFallbackJar(): Promise<void> {
  const { version, mavenVersion, sha256 } = FALLBACK_JAR;
  const artifact = `io.joern:ghidra:${mavenVersion}`;
  printStatus(`Installing ${artifact} into ${getGhidraDir(version)}`);
  const stagingDir = join(getDownloadsDir(), 'maven');
  await rm(stagingDir, { recursive: true, force: true });
  await mkdir(join(stagingDir, 'ghidra'), { recursive: true });

  const mavenOptions = [
    `-Dartifact=${artifact}`,
    '-Dtransitive=false',
    `-Dmaven.repo.local=${join(stagingDir, 'repository')}`,
  ];
  const mvn = execa('mvn', ['--batch-mode', '--quiet', 'dependency:get', ...mavenOptions], {
    cwd: stagingDir,
    stdio: ['ignore', 2, 2],
  });
  await mvn.catch((cause) => {
    const remedy = 'Unpack a Ghidra release manually and set GHIDRA_INSTALL_DIR to it.';
    throw new FirmstackError('install_failed', `Maven failed to download ${artifact}. ${remedy}`, { cause });
  });
  const jarFile = join(stagingDir, 'repository/io/joern/ghidra', mavenVersion, `ghidra-${mavenVersion}.jar`);
  await verifyChecksum(jarFile, sha256, artifact);
  await rename(jarFile, join(stagingDir, 'ghidra', 'ghidra.jar'));
  await installDirectory(join(stagingDir, 'ghidra'), getGhidraDir(version));
  await rm(stagingDir, { recursive: true });
}
