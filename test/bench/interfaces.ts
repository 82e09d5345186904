// npm run bench -- interfaces [--scales 1,10]
// Times each feature through HTTP, the CLI and the web UI, on two releases. Each scale multiplies their `BASE_SIZE`.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createCliRunner } from '../support/cli.ts';
import { timeCli } from './interfaces/cli.ts';
import { timeHttp } from './interfaces/http.ts';
import { BASE_SIZE, writeRelease } from './interfaces/releases.ts';
import { timeWeb } from './interfaces/web.ts';
import { startScaleStack } from './scale/generated-programs.ts';
import { loadFunctionTemplates } from './scale/inventory.ts';
import { getQuantile } from './support/measurement.ts';

const { values: options } = parseArgs({ options: { scales: { type: 'string', default: '1,10' } } });
const templates = await loadFunctionTemplates();
const resultsTable = {};

/**
 * Returns a timer that records durations in `column` of the results table. `timeRepeatedly` records the median of three
 * calls. `timeOnce` is for an action that cannot be repeated, or whose result is cached. Both return the action's
 * result.
 */
function createTimer(column) {
  async function timeRepeatedly(feature, action, roundCount = 3) {
    const durationsMs = [];
    let result;
    for (let round = 0; round < roundCount; round++) {
      const startMs = performance.now();
      result = await action();
      durationsMs.push(performance.now() - startMs);
    }
    resultsTable[feature] = { ...resultsTable[feature], [column]: Math.round(getQuantile(durationsMs, 0.5)) };
    console.error(`${column}: ${feature}: ${resultsTable[feature][column]}`);
    return result;
  }
  return { timeRepeatedly, timeOnce: (feature, action) => timeRepeatedly(feature, action, 1) };
}

for (const scale of options.scales.split(',').map(Number)) {
  await using stack = await startScaleStack();
  const timer = createTimer(`${scale * BASE_SIZE.fileCount} files, ${scale * BASE_SIZE.functionCount} functions, ms`);
  const runCli = createCliRunner(stack.dataDir, { FS_URL: stack.url });
  async function runCliOrThrow(...args) {
    const { exitCode, stdout, stderr } = await runCli(...args);
    if (exitCode !== 0) throw new Error(`firmstack ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
    return stdout;
  }

  for (const version of ['1', '2']) {
    const file = await writeRelease(stack, templates, join(stack.dataDir, `game-${version}.tar`), scale, version);
    const releaseArgs = ['--product', 'game', '--version', version];
    await timer.timeOnce(`CLI import --wait, release ${version}`, () =>
      runCliOrThrow('import', file, ...releaseArgs, '--wait'),
    );
  }
  const changedFunction = await timeHttp(stack, timer);
  await timeCli(runCliOrThrow, timer, changedFunction);
  await timeWeb(stack, timer, changedFunction);
  await timer.timeOnce('CLI check', () => runCliOrThrow('check'));
  await timer.timeOnce('CLI rm', () => runCliOrThrow('rm', 'game@1'));
  await timer.timeOnce('CLI gc', () => runCliOrThrow('gc'));
}
console.table(resultsTable);
