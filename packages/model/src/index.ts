export * from './blake3.ts';
export * from './entries.ts';
export * from './errors.ts';
export * from './functions.ts';
export * from './imports.ts';
export * from './paths.ts';
export * from './sizes.ts';
export * from './tasks.ts';
