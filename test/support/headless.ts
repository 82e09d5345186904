import { delimiter, join } from 'node:path';
import { getScriptHostOption } from '@firmstack/ghidra';
import { execa } from 'execa';

/**
 * Runs Ghidra's analyzeHeadless with its settings under `homeDir`, and returns its stdout and stderr. It exits with 0
 * even if an import or a script fails, so the caller must check the result.
 */
export async function analyzeHeadless(toolchain, homeDir, args) {
  const { ghidra, jdk } = toolchain;
  const [command, ...launcherArgs] =
    ghidra.kind === 'release'
      ? [join(ghidra.path, 'support/analyzeHeadless')]
      : [join(jdk.home, 'bin/java'), '-Xmx2G', '-cp', ghidra.path, 'ghidra.JarRun'];
  const env = {
    PATH: [join(jdk.home, 'bin'), process.env.PATH].join(delimiter),
    JAVA_HOME: jdk.home,
    JAVA_TOOL_OPTIONS: `-Duser.home=${homeDir} -Dapplication.cachedir=${homeDir}/cache ${getScriptHostOption(toolchain)}`,
  };
  return (await execa(command, [...launcherArgs, ...args], { env, extendEnv: false, all: true })).all;
}
