export { openComparisonWorker } from './worker.ts';
