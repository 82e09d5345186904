import { delimiter, join } from 'node:path';
import { MiB } from '@firmstack/model';
import type { AnalysisLimits } from './limits.ts';
import type { Toolchain } from './toolchain.ts';

/** The limits that are fixed for the life of a JVM. */
export type JvmLimits = Pick<AnalysisLimits, 'maxHeapBytes'>;

/**
 * Ghidra's run time is spread over thousands of methods, and with default settings the C2 compiler uses half the CPU
 * time of the first analyses. Compiling only the hottest methods, with less inlining, costs a quarter of that and keeps
 * most of the speedup.
 */
const JIT_OPTIONS = [
  '-XX:Tier4InvocationThreshold=60000',
  '-XX:Tier4MinInvocationThreshold=8000',
  '-XX:Tier4CompileThreshold=100000',
  '-XX:Tier4BackEdgeThreshold=200000',
  '-XX:MaxInlineLevel=5',
  '-XX:FreqInlineSize=80',
  '-XX:InlineSmallCode=800',
  '-XX:LoopOptsCount=5',
];

/**
 * Returns a system property that adds the execution environment `UNKNOWN` to those that Felix, Ghidra's OSGi script
 * host, provides. An older Ghidra marks scripts compiled by a newer JDK as requiring it, and would otherwise reject
 * them.
 */
export const getScriptHostOption = ({ jdk }: Toolchain) => `-Deecap-${jdk.version}=,osgi.ee;osgi.ee=UNKNOWN`;

/**
 * Returns the environment variables with which the adapter launches the native decompiler and demangler: under
 * qemu-user if emulated, and otherwise with jemalloc, because they spend much of their time in allocation.
 */
export function getNativeEnvironment({ isEmulated }: Toolchain): Record<string, string> {
  if (!isEmulated) return { FIRMSTACK_LAUNCHER: 'LD_PRELOAD=libjemalloc.so.2 exec' };
  return { FIRMSTACK_LAUNCHER: 'exec qemu-x86_64 -L /usr/x86_64-linux-gnu', FIRMSTACK_PLATFORM: 'linux_x86_64' };
}

/**
 * Returns the arguments of `java`. Ghidra keeps its per-user state in `homeDir`, so the host's settings have no effect.
 */
export function getJavaArguments(toolchain: Toolchain, limits: JvmLimits, homeDir: string): string[] {
  const { ghidra, adapterDir } = toolchain;
  const adapterJar = join(adapterDir, 'adapter.jar');
  const properties = {
    'user.home': homeDir,
    'java.io.tmpdir': homeDir,
    'application.cachedir': join(homeDir, 'cache'),
    'user.name': 'firmstack',
    'user.language': 'en',
    'user.country': 'US',
    'user.timezone': 'UTC',
    'file.encoding': 'UTF-8',
    'java.awt.headless': true,
    'javax.xml.accessExternalDTD': '',
    'javax.xml.accessExternalSchema': '',
    'javax.xml.accessExternalStylesheet': '',
    ...(ghidra.kind === 'release' && { 'firmstack.installDir': ghidra.path }),
  };
  const formatHeapFraction = (fraction: number) => `${Math.ceil((limits.maxHeapBytes * fraction) / MiB)}m`;
  return [
    ...[`-Xmx${formatHeapFraction(1)}`, `-Xms${formatHeapFraction(1 / 4)}`, `-Xmn${formatHeapFraction(1 / 8)}`],
    '-XX:+UseSerialGC',
    '-XX:+UseTransparentHugePages',
    ...JIT_OPTIONS,
    // Ghidra catches OutOfMemoryError in some analyzers and would continue with an incomplete analysis.
    '-XX:+ExitOnOutOfMemoryError',
    '-XX:-UsePerfData',
    // Standard output is reserved for RPC messages.
    '-XX:+DisplayVMOutputToStderr',
    '-Xlog:disable',
    getScriptHostOption(toolchain),
    ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
    `-javaagent:${adapterJar}`,
    ...['-cp', [adapterJar, ...ghidra.classPath].join(delimiter)],
    'firmstack.Adapter',
  ];
}
