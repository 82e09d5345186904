import { expect, test } from 'vitest';
import { listMissingPackages } from '../src/setup/apt.ts';

test('a dependency is satisfied by an installed alternative or by a package that provides it', async () => {
  const satisfied = ['dpkg', 'awk', 'no-such-package | dpkg', 'dpkg (>= 1)'];
  const unsatisfied = ['no-such-package', 'no-such-package | dpkg (<< 1)'];
  expect(await listMissingPackages([...satisfied, ...unsatisfied])).toEqual(unsatisfied);
});
