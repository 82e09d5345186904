export interface TestOutcome {
  name: string;
  /** `excluded` is a test that a filter on the command line did not select. */
  state: 'passed' | 'failed' | 'skipped' | 'excluded';
  skipReason?: string;
}

/** Lists the skipped tests, followed by a line of counts. A test that is skipped without a reason counts as failed. */
export function formatTestSummary(outcomes: TestOutcome[]): { text: string; failedCount: number } {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  const lines: string[] = [];
  for (const { name, state, skipReason } of outcomes) {
    if (state !== 'skipped') {
      counts[state === 'excluded' ? 'skipped' : state]++;
    } else if (skipReason) {
      counts.skipped++;
      lines.push(`Skipped: ${name}\n  ${skipReason}`);
    } else {
      counts.failed++;
      lines.push(`Failed: ${name}\n  The test was skipped without a reason. Use context.skip(condition, 'reason').`);
    }
  }
  lines.push(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  return { text: `${lines.join('\n')}\n`, failedCount: counts.failed };
}
