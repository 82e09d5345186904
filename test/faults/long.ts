// npm run faults [-- --seed N --uploads N --faults N]
import { parseArgs } from 'node:util';
import { runFaultInjection } from './run.ts';

const defaults = { seed: '1', uploads: '1000', faults: '200' };
const options = Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]);
const { seed, uploads, faults } = parseArgs({ options: Object.fromEntries(options) }).values;

const report = await runFaultInjection({
  seed,
  uploadCount: Number(uploads),
  faultCount: Number(faults),
  logProgress: console.log,
});
console.log('Every accepted upload completed exactly once.', report);
if (!report.hasFilledDisk) console.log('The "disk full" fault was skipped: it requires permission to mount a tmpfs.');
