import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { fetchDebianPackage } from '../../support/debian.ts';

const describeLua = (version, architecture) => ({
  packageName: `liblua${version}-0`,
  fileNamePattern: new RegExp(`^liblua${version}\\.so\\.0\\.`),
  architecture,
});
const describeGlibc = (suite, architecture = 'amd64', fileNamePattern = /^libc\.so\.6$/) => ({
  packageName: 'libc6',
  fileNamePattern,
  suite,
  architecture,
});
const describeDynamicLoader = (suite) => describeGlibc(suite, 'arm64', /^ld-linux-aarch64/);
const describeSuitePair = (packageName, fileNamePattern) =>
  ['bookworm', 'trixie'].map((suite) => ({ packageName, fileNamePattern, suite, architecture: 'amd64' }));

/** The older and the newer program of each pair, by the pair's name on the command line. */
export const PROGRAM_PAIRS = {
  'glibc-patch': [describeGlibc('bookworm'), describeGlibc('bookworm-security')],
  'glibc-2.36-2.41': [describeGlibc('bookworm'), describeGlibc('trixie')],
  'lua-5.3-5.4': [describeLua('5.3', 'amd64'), describeLua('5.4', 'amd64')],
  'lua-5.3-5.4-arm64': [describeLua('5.3', 'arm64'), describeLua('5.4', 'arm64')],
  'lua-5.3-5.4-armhf': [describeLua('5.3', 'armhf'), describeLua('5.4', 'armhf')],
  'lua-5.3-5.4-mipsel': [describeLua('5.3', 'mipsel'), describeLua('5.4', 'mipsel')],
  'ld.so-2.36-2.41-arm64': [describeDynamicLoader('bookworm'), describeDynamicLoader('trixie')],
  // Held out: the matcher is never tuned on these.
  'vsftpd-3.0.3-3.0.5': describeSuitePair('vsftpd', /^vsftpd$/),
  'libctf-2.40-2.44': describeSuitePair('libctf0', /^libctf\.so\.0\./),
};

/** Returns the path of the package's ELF file whose name matches `fileNamePattern`. */
export async function fetchStrippedFile({ packageName, fileNamePattern, ...packageOptions }) {
  const entries = readdirSync(await fetchDebianPackage(packageName, packageOptions), {
    recursive: true,
    withFileTypes: true,
  });
  const paths = entries
    .filter((entry) => entry.isFile() && fileNamePattern.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  return paths.find((path) => readFileSync(path).subarray(1, 4).toString() === 'ELF');
}

/** Returns a map from the offset of each function in `program` to its names, read from the `-dbg` package. */
export async function fetchDebugNames(program) {
  const { packageName, fileNamePattern, ...packageOptions } = program;
  const { stdout: notes } = await execa('readelf', ['--notes', await fetchStrippedFile(program)]);
  const [, buildIdPrefix, buildIdSuffix] = /Build ID: (\w\w)(\w+)/.exec(notes);
  const debugFile = join(
    await fetchDebianPackage(`${packageName}-dbg`, packageOptions),
    'usr/lib/debug/.build-id',
    buildIdPrefix,
    `${buildIdSuffix}.debug`,
  );
  const { stdout } = await execa('readelf', ['--syms', '--wide', debugFile]);
  const namesByOffset = new Map();
  for (const [, value, symbol] of stdout.matchAll(/^ *\d+: (\w+) +\w+ I?FUNC +\w+ +\w+ +\d+ ([^@\s]+)/gm)) {
    // Bit 0 marks Thumb code. The suffixes of GCC's clones are removed, because a clone is the same source function.
    // `.part` and `.cold` are kept, because they denote fragments of a function.
    const offset = Number.parseInt(value, 16) & (program.architecture === 'armhf' ? ~1 : ~0);
    const sourceName = symbol.replace(/\.(?:isra|constprop|lto_priv|localalias)\b|\.\d+/g, '').replace(/^__GI_/, '');
    namesByOffset.set(offset, [...new Set([...(namesByOffset.get(offset) ?? []), sourceName])]);
  }
  return namesByOffset;
}
