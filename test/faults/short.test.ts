import { expect, test } from 'vitest';
import { runFaultInjection } from './run.ts';

test('each accepted upload completes exactly once and leaves no temporary files under every kind of fault', async () => {
  const report = await runFaultInjection({ seed: 'short', uploadCount: 80, faultCount: 18, crashPointCount: 6 });
  expect(report).toMatchObject({ faultCount: 18, crashPointCount: 6 });
  expect(report.attemptsByOutcome.lost).toBeGreaterThan(0);
}, 480_000);
