import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runCommand } from '../support/images.ts';

const NOTE_SCRIPT = `printf done > output/result; echo '{"files":[{"path":"result","size":4}]}' > manifest.json`;

/** The settings of the tool that the recorded jobs use. */
export const NOTE_TOOL = { command: ['sh', '-c', NOTE_SCRIPT], version: '1' };

/**
 * Loads the archive, spool and database of the fixture for `firmstackVersion` into `stack`, which must not have started
 * a service. Extracts the whole fixture into `directory`, and returns the contents of its expected.json.
 */
export async function loadFixture(stack, firmstackVersion, directory) {
  const fixtureFile = join(import.meta.dirname, `${firmstackVersion}.tar.zst`);
  runCommand('tar', ['-xf', fixtureFile, '--no-same-owner', '-C', stack.dataDir, 'archive', 'spool']);
  runCommand('tar', ['-xf', fixtureFile, '--no-same-owner', '-C', directory]);
  await stack.query(`${await readFile(join(directory, 'database.sql'), 'utf8')}; reset all`);
  return JSON.parse(await readFile(join(directory, 'expected.json'), 'utf8'));
}
