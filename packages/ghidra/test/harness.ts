import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GiB } from '@firmstack/model';
import { Sandbox } from '@firmstack/runtime/sandbox';
import { GhidraEngine, INVENTORY_FILE, locateToolchain, readInventory } from '../src/index.ts';

export const LIMITS = { maxHeapBytes: GiB, maxCpu: 2, analysisTimeoutMs: 100_000, functionTimeoutMs: 60_000 };

/**
 * Creates an engine in a directory whose name would be invalid for a Ghidra project. `jvmProcesses` lists the processes
 * that the engine spawns, and `transformLaunch` can modify their launch options.
 */
export async function startEngineHarness(engineOptions = {}, transformLaunch = (launch) => launch) {
  const dir = await mkdtemp(join(tmpdir(), ".firmstack's slot+"));
  const sandbox = await Sandbox.create();
  const jvmProcesses = [];
  const spawn = sandbox.spawn.bind(sandbox);
  sandbox.spawn = (launch, streams) => jvmProcesses[jvmProcesses.push(spawn(transformLaunch(launch), streams)) - 1];
  const engine = new GhidraEngine({ toolchain: await locateToolchain(), sandbox, dir, ...engineOptions });
  let analysisCount = 0;
  return {
    engine,
    jvmProcesses,
    resolvePath: (name) => join(dir, name),
    async analyze(request) {
      const outputDir = join(dir, `output ${++analysisCount}`);
      const receipt = await engine.analyze({ outputDir, ...request, limits: { ...LIMITS, ...request.limits } });
      const functions = await Array.fromAsync(readInventory(createReadStream(join(outputDir, INVENTORY_FILE))));
      return {
        receipt,
        outputDir,
        functions,
        findFunction: (name) => functions.find((record) => record.name === name),
      };
    },
    async close() {
      await engine.close();
      await rm(dir, { recursive: true, force: true });
    },
  };
}
