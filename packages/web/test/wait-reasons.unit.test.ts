import { RESOURCES } from '@firmstack/model/tasks';
import { expect, test } from 'vitest';
import { formatWaitReason, parseWaitReason } from '../src/jobs/wait-reasons.ts';

test.each(RESOURCES)('the wait reason %s is parsed from its phase and has its own display text', (resource) => {
  expect(parseWaitReason(`waiting_for_${resource}`)).toBe(resource);
  expect(formatWaitReason(resource)).toMatch(/^Waiting for \S+ \S+/);
});

test('other phases have no wait reason, and an unknown reason is formatted from its enum value', () => {
  expect(parseWaitReason('extracting')).toBeUndefined();
  expect(formatWaitReason('other_host')).toBe('Waiting for other host');
});
