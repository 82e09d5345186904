import { expect, test } from 'vitest';
import { createShellTool } from './support/gates.ts';
import { createRandomUpload } from './support/inputs.ts';
import { startTestStack } from './support/stack.ts';

const services = ['gateway', 'preparation'];

test('services that start concurrently on an empty database migrate it once, and log no warning or error', async () => {
  const stack = await startTestStack({ services: [...services, ...services] });
  await stack.importFile(createRandomUpload());
  const warningsAndErrors = stack.processes.flatMap(({ logs }) => logs.filter(({ level }) => level !== 'info'));
  expect(warningsAndErrors).toEqual([]);
});

test("metrics cover all services, and every log line about an import's upload or tasks has its import_id", async () => {
  const settings = { tools: { note: createShellTool('', { automatic: true }) }, log_level: 'debug' };
  const stack = await startTestStack({ services, settings });
  const initialLineCounts = stack.processes.map(({ logs }) => logs.length);
  const { id } = await stack.importFile(createRandomUpload());
  await stack.waitUntilIdle();
  await stack.servicesByName.preparation.waitForLog('task completed', 2);
  const lines = stack.processes.flatMap(({ logs }, index) => logs.slice(initialLineCounts[index]));
  const importLogLines = lines.filter(({ msg }) => /^(received|task )/.test(msg));
  expect(importLogLines.map(({ import_id }) => import_id)).toEqual(Array(5).fill(id));

  await stack.pauseTaskClaims();
  await stack.uploadFile(createRandomUpload());
  const metrics = String(await stack.downloadBytes('getMetrics')).split('\n');
  expect(metrics).toEqual(
    expect.arrayContaining([
      'firmstack_slots{lane="preparation"} 1',
      'firmstack_tasks_queued{lane="preparation"} 1',
      'firmstack_imports{state="completed"} 1',
      'firmstack_imports{state="queued"} 1',
      'firmstack_attempts{outcome="completed"} 2',
      'firmstack_services{role="gateway"} 1',
      expect.stringMatching(/^firmstack_archive_bytes [1-9]/),
    ]),
  );
});
