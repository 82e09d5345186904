export { estimatePreparationResources } from './estimate.ts';
export { createPreparationHandler } from './handler.ts';
export { readLuksKeys } from './keys.ts';
export { createExtractionUpgradeHandler } from './upgrade-handler.ts';
