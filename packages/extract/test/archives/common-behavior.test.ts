import { describe, expect, test } from 'vitest';
import { PACKAGE_SCRIPTS } from '../fixtures/device-images.ts';
import { extractInput } from '../support/extraction.ts';
import {
  buildImage,
  createThreeFileTree,
  getActualEntries,
  getExpectedEntries,
  getThreeFileStatuses,
} from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

const THREE_FILES = createThreeFileTree(100_000);

describe.for(Object.keys(PACKAGE_SCRIPTS))('%s', (format) => {
  test('extracts the members at offset 0 and after a vendor header, and reports truncation', async () => {
    const image = await buildImage(THREE_FILES, PACKAGE_SCRIPTS[format]);
    const complete = await extractInput(image);
    expect(complete.getEntry('').format).toBe(format);
    expect(getActualEntries(complete)).toMatchObject(getExpectedEntries(THREE_FILES));
    expect(complete.warnings).toEqual([]);

    const scanned = await extractInput(Buffer.concat([generateRandomBytes(77), image, generateRandomBytes(500)]));
    expect(getActualEntries(scanned)).toMatchObject(getExpectedEntries(THREE_FILES, { prefix: `${format}1/` }));

    const truncated = await extractInput(image.subarray(0, Math.floor(image.length * 0.85)));
    expect(truncated.getEntry('').status).toBe('truncated');
    // The header that lists the members of a 7z archive is at its end.
    expect(getThreeFileStatuses(truncated)).toEqual(
      format === '7z' ? [undefined, undefined, undefined] : ['ok', 'ok', 'truncated'],
    );
  });
});
