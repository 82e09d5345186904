export { findHits } from './hits.ts';
export { type SearchResult, searchCatalog } from './search.ts';
