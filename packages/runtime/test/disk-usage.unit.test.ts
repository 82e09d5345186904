import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { measureDiskUsage } from '../src/disk-usage.ts';

test('the usage of a tree with holes, links and a non-UTF-8 name equals that of du', async () => {
  const dir = await createScratchDir();
  const script = `mkdir -p a/b; head -c 1M /dev/urandom > "a/b/$(printf '\\377')"; ln a/b/* again
    truncate -s 1G hole; ln -s /usr outside; du --summarize --block-size=1 .`;
  const { stdout } = await execa('sh', ['-ec', script], { cwd: dir });
  expect(await measureDiskUsage(dir)).toBe(Number.parseInt(stdout, 10));
  expect(await measureDiskUsage(`${dir}/missing`)).toBe(0);
});
