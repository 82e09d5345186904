import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatLogLine } from '../src/stack/log-lines.ts';

test('a JSON log record is formatted as columns and key=value fields', () => {
  const line = JSON.stringify({ level: 'info', service: 'gateway', pid: 7, name: 'a b', size: 3, msg: 'received' });
  expect(formatLogLine('gateway', line)).toMatch(/^\d\d:\d\d:\d\d gateway +info +received name="a b" size=3$/);
});

test('control characters are escaped in every part of a log line', async () => {
  const unit = fc.constantFrom('\x1b', '\x9b', '\n', '\r', '\u202e', '\u2028', '{', '"', 'a');
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      for (const line of [text, JSON.stringify({ msg: text, level: text, [text]: text, nested: { text } })]) {
        expect(formatLogLine('gateway', line)).toMatch(/^[ -~]*$/);
      }
    }),
    { seed: 1 },
  );
});
