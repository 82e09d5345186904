import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const CACHE_DIR = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'firmstack', 'debian');
const KEYRING_FILE = '/usr/share/keyrings/debian-archive-keyring.gpg';

/**
 * Returns a directory with the extracted files of a Debian package. It is cached between runs and must not be modified.
 * `architecture` is Debian's name (amd64, arm64, armhf, mipsel); `suite` may also be trixie or bookworm-security.
 */
export async function fetchDebianPackage(
  name,
  { architecture = 'amd64', suite = 'bookworm', version = undefined } = {},
) {
  const dir = join(
    CACHE_DIR,
    'files',
    [name, version, suite, architecture].filter(Boolean).join('_').replace(':', '%'),
  );
  if (existsSync(dir)) return dir;

  await mkdir(join(CACHE_DIR, 'files'), { recursive: true });
  const temporaryDir = await mkdtemp(join(CACHE_DIR, 'partial-'));
  try {
    const runApt = await createAptRunner(suite, architecture, temporaryDir);
    const downloadPackage = () => runApt('download', version ? `${name}=${version}` : name);
    // The download fails if the package lists are missing or name a file that the mirror has replaced.
    await downloadPackage().catch(() => runApt('update', '--error-on=any').then(downloadPackage));
    const packageFile = (await readdir(temporaryDir)).find((file) => file.endsWith('.deb'));
    await execa('dpkg-deb', ['--extract', join(temporaryDir, packageFile), join(temporaryDir, 'files')]);
    await rename(join(temporaryDir, 'files'), dir).catch((error) => {
      if (!existsSync(dir)) throw error;
    });
    return dir;
  } finally {
    await rm(temporaryDir, { recursive: true, force: true });
  }
}

/** Returns a function that runs apt-get with the host's proxy settings and with its package lists in `CACHE_DIR`. */
async function createAptRunner(suite, architecture, temporaryDir) {
  const stateDir = join(CACHE_DIR, 'apt', `${suite}_${architecture}`);
  await mkdir(join(stateDir, 'lists', 'partial'), { recursive: true });
  const sourceEntry = `deb [arch=${architecture} signed-by=${KEYRING_FILE}] ${await getMirrorUrl(suite)} ${suite} main\n`;
  await writeFile(join(temporaryDir, 'sources.list'), sourceEntry);
  await writeFile(
    join(temporaryDir, 'apt.conf'),
    `#clear APT::Update;
     #clear APT::Architectures;
     #clear APT::Default-Release;
     #clear Acquire::IndexTargets;
     Acquire::IndexTargets::deb::Packages {
       MetaKey "$(COMPONENT)/binary-$(ARCHITECTURE)/Packages";
       ShortDescription "Packages";
       Description "$(RELEASE) $(ARCHITECTURE) Packages";
     };
     Acquire::Retries "3";
     APT::Architecture "${architecture}";
     APT::Sandbox::User "root";
     Dir::State "${stateDir}";
     Dir::State::status "/dev/null";
     Dir::Cache "${stateDir}";
     Dir::Cache::pkgcache "pkgcache.bin";
     Dir::Etc::sourcelist "${join(temporaryDir, 'sources.list')}";
     Dir::Etc::sourceparts "-";
     Dir::Etc::preferences "/dev/null";
     Dir::Etc::preferencesparts "/dev/null";\n`,
  );
  return (...args) =>
    execa('flock', [join(stateDir, 'apt-get.lock'), 'apt-get', '-qq', '-c', 'apt.conf', ...args], {
      cwd: temporaryDir,
    });
}

async function getMirrorUrl(suite) {
  const [label, path] = suite.endsWith('-security') ? ['Debian-Security', 'debian-security'] : ['Debian', 'debian'];
  const { stdout } = await execa('apt-get', ['indextargets', '--format', '$(REPO_URI)', `Label: ${label}`]);
  return stdout.split('\n')[0] || `http://deb.debian.org/${path}`;
}
