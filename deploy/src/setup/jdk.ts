import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { findJdk, getCacheDir, JAVA_VERSION } from '@firmstack/ghidra';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { execa } from 'execa';
import { printStatus } from '../terminal.ts';
import { installPackages } from './apt.ts';
import { downloadFile, unpackArchive } from './download.ts';

const JDK_APT_PACKAGE = `openjdk-${JAVA_VERSION}-jdk-headless`;
const TEMURIN_RELEASE_URL = 'https://github.com/adoptium/temurin25-binaries/releases/download/jdk-25.0.5%2B8';
const TEMURIN_BUILDS_BY_ARCH = {
  x64: { architecture: 'x64', sha256: '68982529869257d0ee6b824ec5aa270ff8b118bb438670da0b97ebdab178d7fb' },
  arm64: { architecture: 'aarch64', sha256: 'bb5b2ded252f21c6090cf780b0a408ad0d83bbb557e702955643557f13231880' },
};

/** Returns the JDK's apt package, or an empty list if a JDK is installed or apt does not have that package. */
export async function listJdkPackages(): Promise<string[]> {
  if (findJdk()) return [];
  const { stdout } = await execa('apt-cache', ['pkgnames', JDK_APT_PACKAGE], { lines: true, reject: false });
  return stdout.filter((name) => name === JDK_APT_PACKAGE);
}

export async function installJdk(): Promise<void> {
  // On a new machine, apt has no package lists until the first install has fetched them, so it is queried again.
  await installPackages(await listJdkPackages());
  if (findJdk()) return;
  try {
    if (!(await installFromConda())) await installTemurin();
  } catch (cause) {
    const message = `Analysis needs JDK ${JAVA_VERSION}. ${getErrorMessage(cause)} Install that JDK and set JAVA_HOME to it.`;
    throw new FirmstackError('jdk_missing', message, { cause });
  }
}

/** Returns false if micromamba is not installed or fails. */
async function installFromConda(): Promise<boolean> {
  if ((await execa('micromamba', ['--version'], { reject: false })).failed) return false;
  const jdkDir = join(getCacheDir(), 'jdk', `conda-${JAVA_VERSION}`);
  printStatus(`Installing conda-forge's JDK ${JAVA_VERSION} into ${jdkDir}`);
  await rm(jdkDir, { recursive: true, force: true });
  const args = ['--yes', '--quiet', '--override-channels', '--channel=conda-forge', `--prefix=${jdkDir}`];
  const { failed } = await execa('micromamba', ['create', ...args, `openjdk=${JAVA_VERSION}`], {
    stdio: ['ignore', 'ignore', 2],
    reject: false,
  });
  if (failed) await rm(jdkDir, { recursive: true, force: true });
  return !failed;
}

async function installTemurin(): Promise<void> {
  const { architecture, sha256 } = TEMURIN_BUILDS_BY_ARCH[process.arch === 'arm64' ? 'arm64' : 'x64'];
  const url = `${TEMURIN_RELEASE_URL}/OpenJDK25U-jdk_${architecture}_linux_hotspot_25.0.5_8.tar.gz`;
  const jdkDir = join(getCacheDir(), 'jdk', `temurin-${JAVA_VERSION}`);
  printStatus(`Installing the Temurin JDK ${JAVA_VERSION} into ${jdkDir}`);
  await unpackArchive(await downloadFile({ url, sha256 }), jdkDir);
}
