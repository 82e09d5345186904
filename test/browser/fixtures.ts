import { join } from 'node:path';
import { createDiskImage, createExtImage, createFatImage, runCommand, writeTree } from '../support/images.ts';

const PROGRAM_SOURCE_PATH = join(import.meta.dirname, 'pinball.c');

/** Returns the output of the ffmpeg lavfi source `source`, encoded with `outputArguments`. */
export const generateMedia = (source, ...outputArguments) =>
  runCommand('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', source, ...outputArguments, '-']);

const generatePng = (source) =>
  generateMedia(`${source}=size=320x180`, '-frames:v', '1', '-c:v', 'png', '-f', 'image2pipe');

/**
 * Creates the disk image of pinball release 1.1 or 1.2, for a `minorVersion` of 1 or 2. The two releases differ in one
 * function, one setting and one image file.
 */
export function createPinballDiskImage(outputDirectory, minorVersion) {
  const buildDirectory = join(outputDirectory, `release-${minorVersion}`);
  const rootDirectory = writeTree(join(buildDirectory, 'root'), {
    'etc/game.conf': `balls_per_game = 3\nreplay_score = ${minorVersion * 5}000000\nfree_play = no\n`,
    'opt/game/assets/attract.png': generatePng(minorVersion < 2 ? 'smptebars' : 'testsrc2'),
    'opt/game/assets/jackpot.wav': generateMedia('sine=duration=1', '-f', 'wav'),
  });
  runCommand('gcc', [
    '-O1',
    `-DRELEASE=${minorVersion}`,
    PROGRAM_SOURCE_PATH,
    '-o',
    join(rootDirectory, 'opt/game/pinball'),
  ]);
  const bootDirectory = writeTree(join(buildDirectory, 'boot'), { 'config.txt': 'gpu_mem=128\n' });
  const partitions = [
    createFatImage(join(buildDirectory, 'boot.img'), bootDirectory),
    createExtImage(join(buildDirectory, 'root.img'), rootDirectory),
  ];
  return createDiskImage(join(outputDirectory, `pinball-1.${minorVersion}.img`), partitions);
}
