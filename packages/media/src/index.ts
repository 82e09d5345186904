export { describeMedia, MEDIA_VERSION } from './describe.ts';
