import { KiB } from '@firmstack/model';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import type { Xattr } from '../../../metadata.ts';
import { readBits } from '../../shared/bitfields.ts';
import type { BlockQueue } from '../../shared/block-queue.ts';
import type { LoadSource } from '../../shared/file-extents.ts';
import { createLinuxMember, type DirectoryEntry, type Inode } from '../../shared/inode-tree.ts';
import { replayDirectoryRecords, replayWrites } from '../../shared/log-replay.ts';
import { ACL_NAMES, collectXattrs, createXattr, getXattrName } from '../../shared/xattrs.ts';
import { DECODERS } from './compression.ts';
import { COMPRESSION_ZERO, computeCrc, type LogNode, type NodeOfKind, ROOT_INODE } from './nodes.ts';

const MAX_PAGE_BYTES = 64 * KiB;
const XATTR_PREFIXES = { 1: 'user.', 2: 'security.', 3: ACL_NAMES.access, 4: ACL_NAMES.default, 5: 'trusted.' };
const DELETED_XATTR_VERSION = 0xffffffff;
/** Set in the sequence number of an xref, a reference from an inode to an extended attribute, if it is deleted. */
const XREF_DELETE_MARKER = 1;

const compareVersions = (a: { version: number }, b: { version: number }) => a.version - b.version;

/** The current state of one file system's nodes. */
export class FileSystem {
  readonly directories: Map<number, DirectoryEntry<number>[]>;
  readonly errors: ExtractionError[] = [];
  readonly #source: ByteSource;
  readonly #isBigEndian: boolean;
  readonly #blockQueue: BlockQueue;
  readonly #inodeNodes = new Map<number, NodeOfKind<'inode'>[]>();
  readonly #xrefsByInode = new Map<number, NodeOfKind<'xref'>[]>();
  readonly #xattrNodes: Map<number, NodeOfKind<'xattr'>>;

  constructor(source: ByteSource, isBigEndian: boolean, blockQueue: BlockQueue, nodes: LogNode[]) {
    this.#source = source;
    this.#isBigEndian = isBigEndian;
    this.#blockQueue = blockQueue;
    for (const node of nodes) {
      if (node.kind === 'inode') this.#inodeNodes.getOrInsert(node.inode, []).push(node);
      else if (node.kind === 'xref') this.#xrefsByInode.getOrInsert(node.inode, []).push(node);
      else if ('error' in node) this.errors.push(node.error);
    }
    this.directories = replayDirectoryRecords(nodes.filter((node) => node.kind === 'dirent').sort(compareVersions));
    const xattrNodes = nodes.filter((node) => node.kind === 'xattr').sort(compareVersions);
    this.#xattrNodes = new Map(xattrNodes.map((node) => [node.id, node]));
  }

  readInode(id: number): Inode<number> {
    const inode: Inode<number> = id === ROOT_INODE ? { type: 'directory' } : this.#readContent(id);
    collectXattrs(inode, this.#readXattrs(id));
    return { ...inode, listChildren: () => this.directories.get(id) ?? [] };
  }

  #readContent(id: number): Inode<number> {
    const nodes = (this.#inodeNodes.get(id) ?? []).sort(compareVersions);
    const missingNodesError = new ExtractionError(
      this.errors[0]?.status ?? 'truncated',
      `Some nodes of inode ${id} are missing.`,
    );
    const latestNode = nodes.at(-1);
    if (!latestNode) throw missingNodesError;
    const { mode, uid, gid } = latestNode;
    const member = createLinuxMember(mode, uid, gid);
    if (member.type === 'device') {
      const device = this.#readData(latestNode, latestNode.storedBytes);
      return createLinuxMember(mode, uid, gid, readBits(device, 0, 8 * device.length, this.#isBigEndian));
    }
    if (member.type === 'symlink') return { ...member, linkTarget: this.#readData(latestNode, latestNode.storedBytes) };
    if (member.type !== 'file') return member;
    const writes = nodes.map((node) => ({
      ...node,
      enqueueData: node.compression === COMPRESSION_ZERO ? undefined : () => this.#enqueueNodeData(node),
    }));
    return {
      ...member,
      size: latestNode.newSize,
      extents: replayWrites(writes, latestNode.newSize, missingNodesError),
    };
  }

  /** Yields the attributes of inode `id`, oldest first, so that the newest value of a repeated name is kept. */
  *#readXattrs(id: number): Generator<Xattr> {
    const xrefs = (this.#xrefsByInode.get(id) ?? []).sort((a, b) => a.sequence - b.sequence);
    const latestXrefs = new Map(xrefs.map((xref) => [xref.xattrId, xref]));
    for (const xref of xrefs) {
      if (latestXrefs.get(xref.xattrId) !== xref || xref.sequence & XREF_DELETE_MARKER) continue;
      const node = this.#xattrNodes.get(xref.xattrId);
      if (!node || node.version === DELETED_XATTR_VERSION) continue;
      const data = this.#readData(node, node.nameBytes + 1 + node.valueBytes);
      const name = getXattrName(XATTR_PREFIXES, node.prefixIndex, data.subarray(0, node.nameBytes));
      yield createXattr(name, data.subarray(node.nameBytes + 1));
    }
  }

  #readData({ dataOffset, dataCrc }: NodeOfKind<'inode' | 'xattr'>, sizeBytes: number): Buffer {
    const data = this.#source.readExactly(dataOffset, Math.min(sizeBytes, 2 * MAX_PAGE_BYTES));
    if (computeCrc(data) !== dataCrc)
      throw new ExtractionError('damaged', `The node data at byte ${dataOffset} does not match its CRC.`);
    return data;
  }

  #enqueueNodeData(node: NodeOfKind<'inode'>): LoadSource {
    const decoder = DECODERS[node.compression];
    if (!decoder)
      return () =>
        Promise.reject(
          new ExtractionError('unsupported', `JFFS2 compression type ${node.compression} is not supported.`),
        );
    if (node.length > MAX_PAGE_BYTES)
      return () =>
        Promise.reject(
          new ExtractionError('damaged', `A node declares ${node.length} bytes, and the limit is ${MAX_PAGE_BYTES}.`),
        );
    return this.#blockQueue.enqueueFixedSizeBlock(decoder, () => this.#readData(node, node.storedBytes), node.length);
  }
}
