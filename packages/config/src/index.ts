export * from './load.ts';
export * from './sandbox.ts';
export * from './schema.ts';
export * from './scratch-quotas.ts';

export * from './token-file.ts';
