// Preloaded into the analysis service with `--import`. It replaces Ghidra, which needs hours for a program of this
// size. The last line of the program is JSON that names a directory with generated output. That output is verified and
// stored as usual, except that no JVM reopens the GZF file.
import { link, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATABASE_FILE, GhidraEngine, INVENTORY_FILE, RECEIPT_FILE } from '@firmstack/ghidra';
import { digestFile, verifyInventory } from '../../../packages/ghidra/src/outputs.ts';

GhidraEngine.prototype.analyze = async ({ programFile, outputDir, signal }) => {
  const { generatedDir, ...summary } = JSON.parse((await readFile(programFile, 'utf8')).split('\n').at(-1));
  await mkdir(outputDir, { recursive: true });
  const files = {};
  for (const name of [INVENTORY_FILE, DATABASE_FILE]) {
    await link(join(generatedDir, name), join(outputDir, name));
    files[name] = await digestFile(join(outputDir, name));
  }
  const receipt = { ...summary, files, gaps: await verifyInventory(join(outputDir, INVENTORY_FILE), summary, signal) };
  await writeFile(join(outputDir, RECEIPT_FILE), JSON.stringify(receipt));
  return receipt;
};
