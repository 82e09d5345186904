export { diagnoseDependencies, type Finding } from './diagnose.ts';
export { runStack } from './run-stack.ts';
