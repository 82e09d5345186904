import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GiB, MiB } from '@firmstack/model';
import { afterEach, expect, test, vi } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import {
  findGhidra,
  findJdk,
  getAnalysisProfile,
  getCacheDir,
  getDefaultLimits,
  locateToolchain,
} from '../src/index.ts';

afterEach(() => vi.unstubAllEnvs());

async function stubEmptyCache() {
  vi.stubEnv('XDG_CACHE_HOME', await createScratchDir());
  vi.stubEnv('GHIDRA_INSTALL_DIR', undefined);
  vi.stubEnv('JAVA_HOME', undefined);
}

async function writeCacheFile(path, text = '') {
  await mkdir(dirname(join(getCacheDir(), path)), { recursive: true });
  await writeFile(join(getCacheDir(), path), text);
}

const writeRelease = (dir, version, minJavaVersion = 21) =>
  writeCacheFile(
    `${dir}/Ghidra/application.properties`,
    `application.version=${version}\napplication.java.min=${minJavaVersion}\n`,
  );

test('GHIDRA_INSTALL_DIR takes precedence over the newest release in the cache', async () => {
  await stubEmptyCache();
  await expect(locateToolchain()).rejects.toMatchObject({ code: 'ghidra_missing' });
  await writeRelease('ghidra/a', '12.9');
  await writeRelease('ghidra/b', '12.10');
  await writeRelease('ghidra/.unfinished', '13.0');
  expect(findGhidra()).toMatchObject({ kind: 'release', version: '12.10', minJavaVersion: 25 });
  await writeRelease('custom', '11.0', 99);
  vi.stubEnv('GHIDRA_INSTALL_DIR', join(getCacheDir(), 'custom'));
  await expect(locateToolchain()).rejects.toThrow('Ghidra 11.0 needs JDK 99');
  vi.stubEnv('GHIDRA_INSTALL_DIR', join(getCacheDir(), 'misspelled'));
  expect(findGhidra).toThrow(/GHIDRA_INSTALL_DIR is .*misspelled/);
});

test('the JDK is JAVA_HOME if its version suffices, else the oldest sufficient one, and never a JRE', async () => {
  await stubEmptyCache();
  for (const version of [90, 91, 92, 93]) {
    await writeCacheFile(`jdk/${version}/release`, `JAVA_VERSION="${version}.0.1"\n`);
    if (version !== 91) await writeCacheFile(`jdk/${version}/bin/javac`);
  }
  vi.stubEnv('JAVA_HOME', join(getCacheDir(), 'jdk/90'));
  expect([17, 91, 94].map((minJavaVersion) => findJdk(minJavaVersion)?.version)).toEqual([90, 92, undefined]);
});

test('two concurrent compilations leave one adapter, whose profile does not depend on its path', async () => {
  const defaultToolchain = await locateToolchain();
  await stubEmptyCache();
  await mkdir(join(getCacheDir(), 'ghidra'), { recursive: true });
  await symlink(
    defaultToolchain.ghidra.kind === 'jar' ? dirname(defaultToolchain.ghidra.path) : defaultToolchain.ghidra.path,
    join(getCacheDir(), 'ghidra/x'),
  );
  vi.stubEnv('JAVA_HOME', defaultToolchain.jdk.home);
  const [firstToolchain, secondToolchain] = await Promise.all([locateToolchain(), locateToolchain()]);
  expect(secondToolchain).toEqual(firstToolchain);
  expect(await readdir(dirname(firstToolchain.adapterDir))).toHaveLength(1);
  expect(await readdir(firstToolchain.adapterDir)).toContain('adapter.jar');
  expect(getAnalysisProfile(firstToolchain)).toEqual(getAnalysisProfile(defaultToolchain));
});

test("a profile changes with Ghidra's build and a raw image's settings, but not with the adapter's source", () => {
  const toolchain = { ghidra: { version: '12', revision: 'a' }, sourceDigest: 'b' };
  const getProfileId = (overrides, raw) => getAnalysisProfile({ ...toolchain, ...overrides }, raw).id;
  const ids = [
    getProfileId({}),
    getProfileId({ ghidra: { version: '13', revision: 'a' } }),
    getProfileId({ ghidra: { version: '12', revision: 'c' } }),
    getProfileId({}, { language: 'x', baseAddress: '0' }),
    getProfileId({}, { language: 'y', baseAddress: '0' }),
    getProfileId({}, { language: 'x', baseAddress: 'a0' }),
  ];
  expect(new Set(ids).size).toBe(ids.length);
  expect(getProfileId({ sourceDigest: 'c' })).toBe(ids[0]);
  expect(getProfileId({}, { language: 'x', baseAddress: '0x00A0' })).toBe(ids.at(-1));
});

test("limits scale with the program's size, within the host's memory", () => {
  const getLimits = (programBytes, memoryBytes) =>
    getDefaultLimits({ programBytes, memoryBytes, cpuCount: 4, workerCount: 2 });
  expect(getLimits(10 * MiB, 32 * GiB).maxHeapBytes).toBe(getLimits(0, 32 * GiB).maxHeapBytes);
  expect(getLimits(190 * MiB, 32 * GiB)).toMatchObject({ maxHeapBytes: 16 * GiB, maxCpu: 4 });
  expect(getLimits(190 * MiB, 32 * GiB).analysisTimeoutMs).toBeGreaterThan(12 * 3_600_000);
  expect(getLimits(190 * MiB, 8 * GiB).maxHeapBytes).toBeLessThan(6 * GiB);
  expect(getLimits(0, 4 * GiB).maxHeapBytes).toBe(GiB);
});
