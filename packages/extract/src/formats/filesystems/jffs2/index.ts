import { defineMagic, type Format } from '../../../format.ts';
import { BlockQueue } from '../../shared/block-queue.ts';
import { InodeTree } from '../../shared/inode-tree.ts';
import { createAmbiguousBoundaryError } from '../../shared/reader-errors.ts';
import { readFirstVolume } from './boundary.ts';
import { FileSystem } from './file-system.ts';
import { type LogNode, parseNodeHeader, ROOT_INODE, scanNodes } from './nodes.ts';

export const jffs2Format: Format = {
  name: 'jffs2',
  description: {
    title: 'JFFS2',
    category: 'filesystem',
    supported: "Both byte orders, with zlib, rtime, LZO or OpenWrt's LZMA. Extended attributes",
    unsupported: 'A NAND dump with spare bytes is `damaged`',
  },
  magics: [defineMagic([0x85, 0x19]), defineMagic([0x19, 0x85])],
  isScannable: true,
  probe: (_source, head) => parseNodeHeader(head, head[0] === 0x19) !== undefined,
  /**
   * A following file system is normally found by the scan of the trailing bytes. If its start is ambiguous, it is read
   * here instead, as `[volume2]`, because the ambiguous nodes affect the files on both sides.
   */
  async extract(source, container) {
    const isBigEndian = source.read(0, 1)[0] === 0x19;
    const blockQueue = new BlockQueue(container.tools);
    let precedingAmbiguousIds = new Set<number>();
    for (
      let [volumeNumber, startOffset] = [1, 0];
      volumeNumber === 1 || precedingAmbiguousIds.size > 0;
      volumeNumber++
    ) {
      const { nodes, ambiguousNodes } = readFirstVolume(scanNodes(source, startOffset, isBigEndian));
      startOffset = nodes.at(-1)?.endOffset ?? startOffset;
      container.setEndOffset(startOffset);
      const fileSystem = new FileSystem(source, isBigEndian, blockQueue, nodes);
      for (const error of fileSystem.errors) container.recordError(error);

      const followingAmbiguousIds = new Set(ambiguousNodes.flatMap(listInodeIds));
      const ambiguousIds = precedingAmbiguousIds.union(followingAmbiguousIds);
      if (ambiguousIds.size > 0) container.recordError(createAmbiguousBoundaryError('JFFS2'));
      const readInode = (id: number) => ({
        ...fileSystem.readInode(id),
        ...(ambiguousIds.has(id) && { error: createAmbiguousBoundaryError('JFFS2') }),
      });
      const root =
        volumeNumber === 1 ? container.root : container.addMember(`[volume${volumeNumber}]`, { type: 'directory' });
      const tree = new InodeTree(container, readInode, root);
      await tree.addTree(ROOT_INODE);
      await tree.addOrphanDirectories(fileSystem.directories);
      precedingAmbiguousIds = followingAmbiguousIds;
    }
  },
};

function listInodeIds(node: LogNode): number[] {
  if (node.kind === 'dirent') return [node.parent, node.inode];
  return node.kind === 'inode' || node.kind === 'xref' ? [node.inode] : [];
}
