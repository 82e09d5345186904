import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';

const UPDATE_COMMAND = 'FS_UPDATE_GOLDEN=1 npm test -- golden';

export const isGoldenUpdate = () => process.env.FS_UPDATE_GOLDEN === '1';

/**
 * Asserts that `outputsByInputName` equals what `file` records for `version`. Outputs are compared as JSON.
 *
 * With FS_UPDATE_GOLDEN=1 it records a higher version and added or removed inputs. A changed output under an unchanged
 * version fails in both modes, so an input whose bytes change needs a new name. Name `file` `*.golden`, which the
 * formatter ignores, and include `golden` in the name of the test file, so that the update command selects it.
 */
export function expectGolden(file: string | URL, version: number, outputsByInputName: Record<string, unknown>) {
  const actual = JSON.parse(JSON.stringify({ version, outputs: outputsByInputName }));
  const recorded = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { version: 0, outputs: {} };
  expect(version, `${file} records a higher version`).toBeGreaterThanOrEqual(recorded.version);

  if (version === recorded.version) {
    for (const inputName of Object.keys(actual.outputs).filter((name) => Object.hasOwn(recorded.outputs, name))) {
      const message = `The output for ${inputName} changed under version ${version}. Increment the version and run \`${UPDATE_COMMAND}\``;
      expect(actual.outputs[inputName], message).toEqual(recorded.outputs[inputName]);
    }
  }
  if (isDeepStrictEqual(actual, recorded)) return;
  if (!isGoldenUpdate()) expect.fail(`${file} records another version or other inputs. Run \`${UPDATE_COMMAND}\``);
  writeFileSync(file, `${JSON.stringify(actual, null, 1)}\n`);
}
