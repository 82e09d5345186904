import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';

const TRUNCATION_SCRIPT = `use Fcntl;
  my ($outside, $input, $scratch) = @ARGV;
  truncate $outside, 0;
  sysopen my $read_only, $input, O_RDONLY | O_TRUNC;
  open my $output, '>', "$scratch/output" or die $!;
  truncate $output, 3 or die $!;`;

test.for([1, 2])('with Landlock ABI %i, a tool can truncate only the files that it may write', async (abiVersion) => {
  const [directory, scratchDir] = [await createScratchDir(), await createScratchDir()];
  const [launcherFile, inaccessibleFile, inputFile] = ['launcher', 'outside', 'input'].map((name) =>
    join(directory, name),
  );
  const source = await readFile(new URL('../src/sandbox/landlock.pl', import.meta.url), 'utf8');
  const patchedSource = source.replace(/^my \$abi_version = .*$/m, `my $abi_version = ${abiVersion};`);
  expect(patchedSource).not.toBe(source);
  await writeFile(launcherFile, patchedSource);
  for (const file of [inaccessibleFile, inputFile]) await writeFile(file, 'intact');

  const ruleArgs = ['--read', '/usr', '--read', '/dev/null', '--read', inputFile, '--write', scratchDir];
  const toolCommand = ['perl', '-e', TRUNCATION_SCRIPT, inaccessibleFile, inputFile, scratchDir];
  await execa('setpriv', ['--no-new-privs', 'perl', launcherFile, ...ruleArgs, '--', ...toolCommand]);
  const contents = await Promise.all(
    [inaccessibleFile, inputFile, join(scratchDir, 'output')].map((file) => readFile(file, 'utf8')),
  );
  expect(contents).toEqual(['intact', 'intact', '\0\0\0']);
});
