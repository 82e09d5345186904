// npm run bench -- search
// Times searches over a million decompiled functions, through the gateway.
import { importGeneratedProgram, startScaleStack } from './scale/generated-programs.ts';
import { FUNCTION_COUNT, loadFunctionTemplates } from './scale/inventory.ts';
import { getQuantile } from './support/measurement.ts';

const RELEASE_COUNT = 8;
const ROUND_COUNT = 21;

const templates = await loadFunctionTemplates({ codeOnly: true });
await using stack = await startScaleStack();
const analysisIds = [];
for (let index = 0; index < RELEASE_COUNT; index++) {
  const release = { product: `product-${index}`, version: '1.0' };
  analysisIds.push(
    (await importGeneratedProgram(stack, templates, { addressShift: index * 0x10000000, release })).analysisId,
  );
}
console.log(`${RELEASE_COUNT * FUNCTION_COUNT} functions`);

const cursor = String(FUNCTION_COUNT / 2);
const functionNames = (await stack.call('listFunctions', { id: analysisIds.at(-1), cursor })).items.map(
  ({ name }) => name,
);
/** For each search, a function that returns its request parameters in a given round. */
const INPUT_FACTORIES_BY_LABEL = {
  'identifier, rare': (round) => ({ mode: 'identifier', q: functionNames[round] }),
  'identifier, absent': (round) => ({ mode: 'identifier', q: `nowhere_${round}` }),
  'identifier, in every library': () => ({ mode: 'identifier', q: 'strtod' }),
  'identifier, in nearly every function': () => ({ mode: 'identifier', q: 'param_1' }),
  'identifier, in one product': () => ({ mode: 'identifier', q: 'strtod', product: `product-${RELEASE_COUNT - 1}` }),
  'substring, in every library': () => ({ q: 'stack overflow' }),
  'substring, absent': (round) => ({ q: `no such text ${round}` }),
  'regular expression': () => ({ mode: 'regex', q: String.raw`memc(py|mp)\(.*,0x[0-9a-f]+\)` }),
};

for (const [label, createInput] of Object.entries(INPUT_FACTORIES_BY_LABEL)) {
  const durationsMs = [];
  let response;
  for (let round = 0; round < (label === 'regular expression' ? 3 : ROUND_COUNT); round++) {
    const startMs = performance.now();
    response = await (await stack.client.fetch('search', createInput(round))).json();
    durationsMs.push(performance.now() - startMs);
  }
  const [median, slowest] = [getQuantile(durationsMs, 0.5), Math.max(...durationsMs)].map(
    (ms) => `${ms.toFixed(0).padStart(5)} ms`,
  );
  console.log(`${label.padEnd(38)} median ${median}  slowest ${slowest}  ${response.items.length} hits on the page`);
}
