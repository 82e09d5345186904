import { writeFileSync } from 'node:fs';
import { createDiskImage } from '../../../../test/support/images.ts';
import { createTar } from '../fixtures/disks-and-archives.ts';
import { createTree } from './extraction.ts';

/** Creates a disk and returns its path. Each partition is a tar whose only file, `index`, contains the partition's index. */
export async function createNumberedDisk(partitionCount, options) {
  const partitions = [];
  for (let index = 0; index < partitionCount; index++) {
    const tree = await createTree({ index: `${index}` });
    writeFileSync(`${tree}.tar`, createTar(tree));
    partitions.push(`${tree}.tar`);
  }
  return createDiskImage(`${partitions[0]}.disk`, partitions, options);
}
