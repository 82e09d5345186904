import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3 } from '@firmstack/model';
import { expect, test } from 'vitest';
import { extractInput } from '../support/extraction.ts';

// The images are from Debian's forensics-samples packages.

const SAMPLES_DIR = '/usr/share/forensics-samples';
const originalsDir = join(SAMPLES_DIR, 'original-files');
// The directories whose names end in 2 were deleted from the images.
const undeletedPaths = readdirSync(originalsDir, { recursive: true }).filter((path) => /^\w+1\//.test(path));

test.each(['ext2', 'ext4', 'vfat', 'exfat', 'ntfs'])(
  'extracts the 18 undeleted files of the %s sample',
  async (name) => {
    const result = await extractInput(join(SAMPLES_DIR, `fs.${name}.xz`));
    expect(result.warnings).toEqual([]);
    const fileEntries = result.entries.filter(({ type, path }) => type === 'file' && path.split('/').length === 3);
    expect(fileEntries.map(({ path }) => path)).toEqual(undeletedPaths.map((path) => `partition1/${path}`).sort());
    expect(fileEntries).toHaveLength(18);
    for (const path of undeletedPaths) {
      // Debian's build rewrites the timestamps in the PNG files of `originalsDir`, so only their sizes match.
      const originalPath = join(originalsDir, path);
      const expectedFields = path.endsWith('.png')
        ? { size: statSync(originalPath).size }
        : { blake3: hashBlake3(readFileSync(originalPath)) };
      expect(result.getEntry(`partition1/${path}`)).toMatchObject(expectedFields);
    }
  },
);

test('detects the four file systems of a disk by content, not by partition type', async () => {
  const { getEntry } = await extractInput(join(SAMPLES_DIR, 'fs.multiple.xz'));
  expect([1, 2, 3, 4].map((partitionNumber) => getEntry(`partition${partitionNumber}`).format)).toEqual([
    'btrfs',
    'ext4',
    'exfat',
    'ntfs',
  ]);
  for (const name of readdirSync(join(SAMPLES_DIR, 'original-multiple'))) {
    const hash = hashBlake3(readFileSync(join(SAMPLES_DIR, 'original-multiple', name)));
    for (const partitionNumber of [2, 3, 4]) expect(getEntry(`partition${partitionNumber}/${name}`).blake3).toBe(hash);
  }
});
