import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTree } from '../../test/support/images.ts';
import { createScratchDir } from '../../test/support/scratch.ts';
import { watchDirectories } from '../src/develop/directory-watcher.ts';

test('watchDirectories reports files that are replaced by renaming and files in new directories', async () => {
  const dir = writeTree(await createScratchDir(), { 'a/src/main.ts': '' });
  const changedPaths = [];
  await using _watcher = watchDirectories(dir, ['*/src'], async (path) => void changedPaths.push(path));
  const expectChange = (path) => expect.poll(() => changedPaths.pop(), { timeout: 30_000 }).toBe(path);

  for (const text of ['first', 'second']) {
    await writeFile(join(dir, 'a/src/.main.ts.tmp'), text);
    await rename(join(dir, 'a/src/.main.ts.tmp'), join(dir, 'a/src/main.ts'));
    await expectChange('a/src/main.ts');
  }
  await mkdir(join(dir, 'a/src/nested'));
  await expectChange('a/src/nested');
  await writeFile(join(dir, 'a/src/nested/new.ts'), '');
  await expectChange('a/src/nested/new.ts');
});
