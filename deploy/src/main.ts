// The entry point of the package.json scripts and of the image build. bootstrap.sh runs it.
import { FirmstackError } from '@firmstack/model/errors';
import {
  formatCode,
  LINT_COMMANDS,
  runAllChecks,
  runCommands,
  runUnitTests,
  TYPECHECK_COMMANDS,
} from './develop/checks.ts';
import { printStatus } from './terminal.ts';

// These modules are loaded lazily, so that lint and typecheck still run if a package that they import fails to load.
const loadSetupModule = () => import('./setup/index.ts');
const loadScriptsModule = () => import('./develop/scripts.ts');

async function setUpTests(): Promise<void> {
  const { setUpHost } = await loadSetupModule();
  await setUpHost({ servers: { postgres: true, rabbitmq: true }, includesTestPackages: true });
}

/** Each command fails by throwing or by returning false. */
const COMMANDS_BY_NAME: Record<string, (args: string[]) => Promise<unknown>> = {
  async start() {
    const { runStack } = await import('./run-stack.ts');
    await runStack();
  },
  async dev() {
    const { runDevStack } = await import('./develop/dev-stack.ts');
    await runDevStack();
  },
  async image() {
    const { setUpHost } = await loadSetupModule();
    await setUpHost({ servers: { postgres: false, rabbitmq: false }, requiresOfficialGhidra: true });
  },
  format: formatCode,
  lint: async () => (await runCommands(LINT_COMMANDS)).length === 0,
  typecheck: async () => (await runCommands(TYPECHECK_COMMANDS)).length === 0,
  async test(args) {
    await setUpTests();
    return runAllChecks(args);
  },
  async 'test:unit'(args) {
    const { setUpUnitTests } = await loadSetupModule();
    await setUpUnitTests();
    return runUnitTests(args);
  },
  async bench([name, ...args]) {
    const { runScripts, selectBenchmarkFiles } = await loadScriptsModule();
    const files = selectBenchmarkFiles(name);
    await setUpTests();
    return runScripts(files, args);
  },
  async faults(args) {
    const { FAULT_INJECTION_SCRIPT, runScripts } = await loadScriptsModule();
    await setUpTests();
    return runScripts([FAULT_INJECTION_SCRIPT], args);
  },
};

try {
  const [name = '', ...args] = process.argv.slice(2);
  const runCommand = COMMANDS_BY_NAME[name];
  if (!runCommand) {
    const message = `Unknown command "${name}". Expected one of: ${Object.keys(COMMANDS_BY_NAME).join(', ')}.`;
    throw new FirmstackError('bad_command', message);
  }
  if ((await runCommand(args)) === false) process.exitCode = 1;
} catch (error) {
  if (!(error instanceof FirmstackError)) throw error;
  printStatus(error.message);
  process.exitCode = 1;
}
