import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EXTRACTOR_VERSION } from '@firmstack/model';
import { expect, test } from 'vitest';
import { expectGolden, isGoldenUpdate } from '../../../test/support/golden.ts';
import { PASSPHRASE } from './fixtures/disks-and-archives.ts';
import { extractInput } from './support/extraction.ts';
import { GOLDEN_INPUT_NAMES, getGoldenInputPath, readGoldenInput, writeGoldenInput } from './support/golden-inputs.ts';

const listMissingInputs = () => GOLDEN_INPUT_NAMES.filter((name) => !existsSync(getGoldenInputPath(name)));

test('the tree of each golden input changes only with EXTRACTOR_VERSION', async () => {
  if (isGoldenUpdate()) for (const name of listMissingInputs()) await writeGoldenInput(name);
  expect(listMissingInputs(), 'Build these inputs with `FS_UPDATE_GOLDEN=1 npm test -- golden`').toEqual([]);

  const outputs = {};
  for (const name of GOLDEN_INPUT_NAMES) {
    const { entries, warnings } = await extractInput(readGoldenInput(name), { luksKeys: [PASSPHRASE] });
    // Comparisons do not depend on a warning's message, so rewording one needs no new version.
    outputs[name] = { entries, warnings: warnings.map(({ path, code }) => ({ path, code })) };
  }
  expectGolden(join(import.meta.dirname, 'golden', 'trees.golden'), EXTRACTOR_VERSION, outputs);
});
