export { requireBlobSize } from './blobs.ts';
