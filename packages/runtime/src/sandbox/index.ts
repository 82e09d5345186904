export { isWithin, SOURCE_DIRS, toRealPaths } from './paths.ts';
export { listProgramPaths } from './program.ts';
export { LAUNCH_ERROR_PATTERN, Sandbox } from './sandbox.ts';
