import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listCandidateProducts, matchRelease, toReleaseId } from '../src/releases.ts';

test("a release's id matches that release among any others", async () => {
  const label = fc.string({ unit: fc.constantFrom('a', '@', '%', '40', '25'), minLength: 1, maxLength: 4 });
  const releases = fc.uniqueArray(fc.record({ product: label, version: label }), { selector: JSON.stringify });
  const property = fc.property(releases, (candidates) => {
    for (const release of candidates) {
      expect(listCandidateProducts(toReleaseId(release))).toContain(release.product);
      expect(matchRelease(toReleaseId(release), candidates)).toBe(release);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
