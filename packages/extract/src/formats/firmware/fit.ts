import { createHash } from 'node:crypto';
import { alignUp, truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { ExtractionError, toExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { addUnclaimedRanges } from '../../unclaimed-ranges.ts';
import { computeCrc32 } from '../shared/crc32.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { createChecksumError } from '../shared/reader-errors.ts';
import { type DeviceTreeNode, FDT_HEADER_OFFSETS, readDeviceTree } from './device-tree.ts';

const MAX_FDT_VERSION = 17;
const HASH_ALGORITHMS = ['md5', 'sha1', 'sha256', 'sha384', 'sha512'];
/** A longer value, such as a signature, is reported as its size and digest. */
const MAX_PROPERTY_BYTES = 255;

/** A Flattened Image Tree: a device tree whose node `images` holds the parts. */
export const fitFormat: Format = {
  name: 'fit',
  description: {
    title: 'U-Boot FIT',
    category: 'firmware',
    supported: 'Embedded and external images. CRC-32, MD5, SHA-1 and SHA-2 hashes are verified',
    unsupported: 'Encrypted images are `locked`. Signatures are not verified',
  },
  magics: [defineMagic([0xd0, 0x0d, 0xfe, 0xed])],
  isScannable: true,
  probe(_source, head) {
    // Only the `images` node distinguishes a FIT from a board's device tree. It follows the few root properties.
    const structure = head
      .subarray(head.readUInt32BE(FDT_HEADER_OFFSETS.structureOffset), head.readUInt32BE(FDT_HEADER_OFFSETS.totalSize))
      .subarray(0, 4096);
    return head.readUInt32BE(FDT_HEADER_OFFSETS.version) <= MAX_FDT_VERSION && structure.includes('\0\0\0\x01images\0');
  },
  extract(source, container) {
    const treeBytes = source.read(FDT_HEADER_OFFSETS.totalSize, 4).readUInt32BE();
    const sentinelNode: DeviceTreeNode = { name: Buffer.alloc(0), children: [], properties: [] };
    try {
      readDeviceTree(source, sentinelNode);
    } catch (error) {
      container.recordError(toExtractionError(error));
    }
    const [rootNode] = sentinelNode.children;
    if (rootNode) container.addHeader('fit', Object.fromEntries(listProperties(rootNode)));
    const claimedRanges = [{ start: 0, size: treeBytes }];
    let endOffset = treeBytes;
    const imagesNode = rootNode?.children.find(({ name }) => name.toString() === 'images');
    for (const image of imagesNode?.children ?? []) {
      const readNumber = (name: string) => getProperty(image, name)?.read(0, 4).readUInt32BE();
      const [relativeOffset, size] = [readNumber('data-offset'), readNumber('data-size') ?? 0];
      const externalDataOffset =
        readNumber('data-position') ??
        (relativeOffset === undefined ? undefined : alignUp(treeBytes, 4) + relativeOffset);
      const data =
        externalDataOffset === undefined
          ? findEmbeddedData(image)
          : { value: source.slice(externalDataOffset, size), size };
      if (!data) continue;
      endOffset = Math.max(endOffset, (externalDataOffset ?? 0) + size);
      if (externalDataOffset !== undefined) claimedRanges.push({ start: externalDataOffset, size });
      const error = data.value.size < data.size ? undefined : verifyImage(image, data.value);
      container.addChild(container.root, image.name, { type: 'file', source: data.value, size: data.size, error });
    }
    setDeclaredLength(source, container, endOffset);
    addUnclaimedRanges(container, source.slice(0, endOffset), claimedRanges);
  },
};

const getProperty = (node: DeviceTreeNode, propertyName: string) =>
  node.properties.find(({ name }) => name === propertyName)?.value;

/** Returns the `data` property, or the largest property if truncation removed the names. */
function findEmbeddedData({ properties }: DeviceTreeNode) {
  return properties.filter(({ name }) => name === 'data' || name === '').sort((a, b) => b.size - a.size)[0];
}

function verifyImage(image: DeviceTreeNode, data: ByteSource): ExtractionError | undefined {
  for (const child of image.children) {
    if (child.name.toString().startsWith('cipher'))
      return new ExtractionError('locked', 'This FIT image is encrypted.');
    if (!child.name.toString().startsWith('hash')) continue;
    const actualDigest = computeDigest(
      truncateAtNul(getProperty(child, 'algo')?.read(0, 16) ?? Buffer.alloc(0)).toString(),
      data,
    );
    const expectedDigest = getProperty(child, 'value')?.read(0, 64).toString('hex');
    if (actualDigest && expectedDigest && actualDigest !== expectedDigest)
      return createChecksumError(actualDigest, expectedDigest);
  }
  return undefined;
}

function computeDigest(algorithm: string, data: ByteSource): string | undefined {
  if (algorithm === 'crc32') return computeCrc32(data).toString(16).padStart(8, '0');
  if (!HASH_ALGORITHMS.includes(algorithm)) return undefined;
  const hash = createHash(algorithm);
  for (const chunk of data.readChunks()) hash.update(chunk);
  return hash.digest('hex');
}

/** Matches timestamps and the properties that are derived from image data. They are not reported. */
const DERIVED_PROPERTY_PATTERN =
  /^(?:images\/[^/]+\/(?:data|data-offset|data-position|data-size|hash[^/]*\/value)|(?:.*\/)?timestamp)$/;

/** Yields the path and the value of each property below `node`, such as `images/kernel/load`. */
function* listProperties(node: DeviceTreeNode, prefix = ''): Generator<[string, string]> {
  for (const { name, value } of node.properties) {
    if (name !== '' && !DERIVED_PROPERTY_PATTERN.test(prefix + name))
      yield [prefix + name, formatProperty(name, value)];
  }
  for (const child of node.children) yield* listProperties(child, `${prefix}${child.name}/`);
}

/** A device tree stores no types. As in `dtc`, a value is a list of strings if it looks like one. */
function formatProperty(name: string, value: ByteSource): string {
  if (value.size > MAX_PROPERTY_BYTES) return `${value.size} bytes, sha256 ${computeDigest('sha256', value)}`;
  const bytes = value.read(0, value.size);
  const isText = name !== 'load' && name !== 'entry' && /^(?:[ -~]+\0)*$/.test(bytes.toString('latin1'));
  if (!isText) return `0x${bytes.toString('hex')}`;
  const strings = bytes.toString('latin1').split('\0').slice(0, -1);
  return strings.length > 1 ? JSON.stringify(strings) : strings.join('');
}
