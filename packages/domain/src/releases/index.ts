export { listProducts, listReleases } from './overview.ts';
