export { createJobHandler } from './handler.ts';
