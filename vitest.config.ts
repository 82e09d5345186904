import { defaultExclude, defineConfig } from 'vitest/config';

const TEST_DIR_GLOBS = ['{packages,services}/*/test', 'deploy/test', 'test'];
const UNIT_TEST_GLOBS = TEST_DIR_GLOBS.map((dir) => `${dir}/**/*.unit.test.ts`);

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    // Tests load the source as the services do, through Node's own type stripping.
    experimental: { viteModuleRunner: false },
    projects: [
      { extends: true, test: { name: 'unit', include: UNIT_TEST_GLOBS } },
      {
        extends: true,
        test: {
          name: 'integration',
          include: TEST_DIR_GLOBS.map((dir) => `${dir}/**/*.test.ts`),
          exclude: [...defaultExclude, ...UNIT_TEST_GLOBS],
          // Starts Postgres and RabbitMQ, but only if the run includes a file of this project.
          globalSetup: 'test/support/global-setup.ts',
        },
      },
    ],
  },
});
