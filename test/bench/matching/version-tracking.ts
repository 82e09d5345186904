import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { analyzeHeadless } from '../../support/headless.ts';

/** Returns the address pairs that Ghidra's automatic Version Tracking accepts by default. `resultFile` caches them. */
export async function runVersionTracking(toolchain, older, newer, resultFile) {
  if (!existsSync(resultFile)) {
    // Ghidra rejects a project path with a component that starts with a dot, such as `.cache`.
    const projectDir = await mkdtemp(join(tmpdir(), 'firmstack-peer-'));
    try {
      const runHeadless = (...args) => analyzeHeadless(toolchain, projectDir, [projectDir, 'peer', ...args]);
      await copyFile(older.file, join(projectDir, 'older'));
      await copyFile(newer.file, join(projectDir, 'newer'));
      await mkdir(dirname(resultFile), { recursive: true });
      await runHeadless('-import', join(projectDir, 'older'), join(projectDir, 'newer'));
      const output = await runHeadless(
        ...['-process', 'newer', '-noanalysis', '-scriptPath', import.meta.dirname],
        ...['-postScript', 'AutoVersionTrackingScript.java', '/', 'session', '/older'],
        ...['-postScript', 'ExportAcceptedMatches.java', '/session', resultFile],
      );
      if (!existsSync(resultFile) || output.includes('SCRIPT ERROR')) {
        await rm(resultFile, { force: true });
        throw new Error(`Version Tracking did not finish:\n${output.slice(-4000)}`);
      }
    } finally {
      await rm(projectDir, { recursive: true, force: true });
    }
  }
  return (await readFile(resultFile, 'utf8'))
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
}
