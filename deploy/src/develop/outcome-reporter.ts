import { writeFile } from 'node:fs/promises';
import type { Reporter, TestCase, TestModule, TestSpecification, TestSuite, Vitest } from 'vitest/node';
import type { TestOutcome } from './test-summary.ts';

const hasSuiteError = (suite: TestSuite | TestModule): boolean =>
  suite.errors().length > 0 || (suite.type === 'suite' && hasSuiteError(suite.parent));

/** A vitest reporter that writes a `TestOutcome[]` to FS_TEST_REPORT_FILE. The JSON reporter omits skip reasons. */
export default class OutcomeReporter implements Reporter {
  #hasTestFilter = false;

  onInit({ config }: Vitest): void {
    this.#hasTestFilter = config.testNamePattern !== undefined;
  }

  onTestRunStart(specifications: readonly TestSpecification[]): void {
    this.#hasTestFilter ||= specifications.some(({ testLines }) => Boolean(testLines?.length));
  }

  async onTestRunEnd(modules: readonly TestModule[]): Promise<void> {
    const outcomes = modules.flatMap((module) => this.#listOutcomes(module));
    const reportFile = process.env.FS_TEST_REPORT_FILE;
    if (reportFile) await writeFile(reportFile, JSON.stringify(outcomes));
  }

  /** A file that fails outside any test, for example while loading, counts as one failure. */
  #listOutcomes(module: TestModule): TestOutcome[] {
    const outcomes = Array.from(module.children.allTests(), (test) => this.#toOutcome(test));
    if (module.state() !== 'failed' || outcomes.some(({ state }) => state === 'failed')) return outcomes;
    return [...outcomes, { name: module.relativeModuleId, state: 'failed' }];
  }

  #toOutcome(test: TestCase): TestOutcome {
    const name = `${test.module.relativeModuleId} > ${test.fullName}`;
    const result = test.result();
    if (result.state === 'passed' || result.state === 'failed') return { name, state: result.state };
    if (result.state === 'pending')
      return { name, state: 'skipped', skipReason: 'The test run ended before this test finished.' };
    if (result.note) return { name, state: 'skipped', skipReason: result.note };
    if (hasSuiteError(test.parent))
      return { name, state: 'skipped', skipReason: 'A hook of the enclosing suite failed.' };
    return { name, state: this.#hasTestFilter ? 'excluded' : 'skipped' };
  }
}
