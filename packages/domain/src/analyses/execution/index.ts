export { createAnalysisHandler } from './handler.ts';
export { estimateAnalysisResources, getAnalysisLimits } from './limits.ts';
