import { alignUp, truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { ExtractionError } from '../../errors.ts';
import { createLimitError } from '../../limits.ts';

export const FDT_HEADER_OFFSETS = { totalSize: 4, structureOffset: 8, stringsOffset: 12, version: 20 };
const MAX_NAME_BYTES = 256;
const [FDT_BEGIN_NODE, FDT_END_NODE, FDT_PROP, FDT_NOP, FDT_END] = [1, 2, 3, 4, 9];
/** Every property becomes a header field of one entry, so these two limits bound that entry's size. */
const MAX_DEPTH = 8;
const MAX_PROPERTY_COUNT = 16_384;

export interface DeviceTreeNode {
  name: Buffer;
  parent?: DeviceTreeNode;
  children: DeviceTreeNode[];
  /** Property names are in the strings block at the end, so they are empty in a truncated tree. */
  properties: { name: string; value: ByteSource; size: number }[];
}

/** Adds the nodes to `root` while parsing, so that the nodes before an error are kept. */
export function readDeviceTree(source: ByteSource, root: DeviceTreeNode): void {
  const header = source.readExactly(0, 16);
  const readUInt32 = (offset: number) => source.readExactly(offset, 4).readUInt32BE();
  const readString = (offset: number) => truncateAtNul(source.read(offset, MAX_NAME_BYTES));
  let node = root;
  let [depth, propertyCount] = [0, 0];
  for (let offset = header.readUInt32BE(FDT_HEADER_OFFSETS.structureOffset); ;) {
    const token = readUInt32(offset);
    offset += 4;
    if (token === FDT_END) return;
    if (token === FDT_BEGIN_NODE) {
      if (++depth > MAX_DEPTH) throw createLimitError(`${MAX_DEPTH} levels of device tree nodes`);
      node = { name: readString(offset), parent: node, children: [], properties: [] };
      node.parent?.children.push(node);
      offset += alignUp(node.name.length + 1, 4);
    } else if (token === FDT_END_NODE) {
      node = node.parent ?? root;
      depth = Math.max(0, depth - 1);
    } else if (token === FDT_PROP) {
      if (++propertyCount > MAX_PROPERTY_COUNT) throw createLimitError(`${MAX_PROPERTY_COUNT} device tree properties`);
      const size = readUInt32(offset);
      node.properties.push({
        name: readString(header.readUInt32BE(FDT_HEADER_OFFSETS.stringsOffset) + readUInt32(offset + 4)).toString(),
        value: source.slice(offset + 8, size),
        size,
      });
      offset += 8 + alignUp(size, 4);
    } else if (token !== FDT_NOP) {
      throw new ExtractionError('damaged', `The device tree has an invalid token at byte ${offset - 4}.`);
    }
  }
}
