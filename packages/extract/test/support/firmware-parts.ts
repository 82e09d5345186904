import { expect } from 'vitest';

/** Asserts that `result` has no warnings, and that each path in `partNamesByPath` has the data of its part in `parts`. */
export function expectParts(result, partNamesByPath, parts, prefix = '') {
  for (const [path, partName] of Object.entries(partNamesByPath))
    expect(result.readBytes(prefix + path).equals(parts[partName].data), path).toBe(true);
  expect(result.warnings).toEqual([]);
}
