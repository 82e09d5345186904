import { generateRandomBytes } from './sample-bytes.ts';

export const toTree = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, data]) => [path, { data: Buffer.from(data) }]));
export const getTextsByPath = (result) =>
  Object.fromEntries(
    result.entries.filter(({ path, type }) => path && type === 'file').map(({ path }) => [path, result.readText(path)]),
  );
export const addPathPrefix = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [prefix + path, text]));
export const splitBlocks = (image, blockBytes) =>
  Array.from({ length: image.length / blockBytes }, (_, index) =>
    Buffer.from(image.subarray(index * blockBytes, (index + 1) * blockBytes)),
  );

export const FIRST_VOLUME_FILES = { 'bin/tool': generateRandomBytes(20_000).toString('hex'), 'etc/version': '1.0' };
/** The files of a second volume, keyed by their relation to `FIRST_VOLUME_FILES`. */
export const SECOND_VOLUME_FILES_BY_RELATION = {
  'unrelated to those of the first': { 'bin/camera': 'camera', 'conf/app': 'app' },
  'those of the first with one modified': { ...FIRST_VOLUME_FILES, 'etc/version': '2.0' },
  'a superset of those of the first': { ...FIRST_VOLUME_FILES, 'etc/zone': 'UTC' },
  'a subset of those of the first': { 'bin/tool': FIRST_VOLUME_FILES['bin/tool'] },
  'equal to those of the first': FIRST_VOLUME_FILES,
};

/** Appends 16 spare (out-of-band) bytes to each 512-byte page, as in a raw NAND dump. */
export function addSpareBytes(image) {
  return Buffer.concat(splitBlocks(image, 512).flatMap((page, index) => [page, generateRandomBytes(16, index)]));
}
