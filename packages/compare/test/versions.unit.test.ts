import { expect, test } from 'vitest';
import { compareVersions } from '../src/index.ts';

test.each([
  [['1.2', 'v1.9', '1.10', 'V1.10.1', '2']],
  [['1.0-dev', '1.0a1', '1.0-alpha.2', '1.0b1', '1.0-rc1', '1.0.0-rc2', '1.0-rc10', '1.0', '1.0a', '1.0b', '1.0.1']],
  [['1.0~beta', '1.0', '1.0-1', '1.0-2']],
  [['1.0.0', '1.0.0.1', '1.0.05', '1.0.10']],
  [['2023-12-31', '20240102', '2024.1.10', '2024-02-01']],
  [['9007199254740992', '9007199254740993', '10000000000000000']],
])('%j is in ascending order', (versions) => {
  for (const [indexA, a] of versions.entries()) {
    for (const [indexB, b] of versions.entries())
      expect(compareVersions(a, b), `${a} ${b}`).toBe(Math.sign(indexA - indexB));
  }
});
