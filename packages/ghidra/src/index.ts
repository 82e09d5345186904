export * from './checkpoints.ts';
export * from './engine.ts';
export * from './inventory.ts';
export { getScriptHostOption } from './launch.ts';
export * from './limits.ts';
export * from './locate.ts';
export { DATABASE_FILE, hasGaps, INVENTORY_FILE, OUTPUT_FILES, RECEIPT_FILE, type Receipt } from './outputs.ts';
export { ADAPTER_VERSION, type AnalysisProfile, getAnalysisProfile, type RawImage } from './profile.ts';
export { locateToolchain, type Toolchain } from './toolchain.ts';
