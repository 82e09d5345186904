export * from './client.ts';
export { MAX_PAGE_SIZE } from './fields.ts';
export * from './route.ts';
export * from './routes/index.ts';
