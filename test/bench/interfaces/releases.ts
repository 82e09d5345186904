import { rmSync } from 'node:fs';
import { runCommand, writeTree } from '../../support/images.ts';
import { generateProgram } from '../scale/generated-programs.ts';
import { EDIT_INTERVAL } from '../scale/inventory.ts';

/** The size of a release at scale 1. */
export const BASE_SIZE = { fileCount: 10_000, functionCount: 12_500 };

const FILES_PER_DIRECTORY = 100;
const LINES_PER_FILE = 20;

/**
 * Writes a tar of text files and one generated program to `file`. In every `version` but 1, one in twenty of the asset
 * files, of the configuration lines and of the functions differs.
 */
export async function writeRelease(stack, templates, file, scale, version) {
  const isEdited = version !== '1';
  const getEditedValue = (index) => (isEdited && index % EDIT_INTERVAL === 0 ? -1 - index : index);
  const generateLines = (lineCount, formatLine) =>
    Array.from({ length: lineCount }, (_, index) => formatLine(index)).join('\n');
  const programOptions = {
    functionCount: scale * BASE_SIZE.functionCount,
    isEdited,
    addressShift: isEdited ? 0x1230 : 0,
  };
  const files = {
    'opt/game': (await generateProgram(stack, templates, programOptions)).bytes,
    'etc/table.conf': generateLines(scale * 1000, (index) => `entry_${index} = ${getEditedValue(index)}`),
  };
  for (let index = 0; index < scale * BASE_SIZE.fileCount; index++) {
    const path = `assets/${Math.floor(index / FILES_PER_DIRECTORY)}/scene-${index}.txt`;
    files[path] = generateLines(LINES_PER_FILE, (line) => `scene ${getEditedValue(index)} step ${line}`);
  }
  const rootDir = writeTree(`${file}.files`, files);
  runCommand('tar', ['-cf', file, '-C', rootDir, '.']);
  rmSync(rootDir, { recursive: true });
  return file;
}
