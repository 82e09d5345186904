export type { ExtractionResult, ExtractRequest } from './extraction.ts';
export { Extractor } from './extractor.ts';
