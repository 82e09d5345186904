import { KiB } from '@firmstack/model';
import { readUInt64LE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import {
  type BlockDecoder,
  decodeDeflateBlock,
  decodeLzoBlock,
  decodeZstdBlock,
} from '../../../codecs/block-decoders.ts';
import type { Container } from '../../../container.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import type { Xattr } from '../../../metadata.ts';
import { BlockQueue } from '../../shared/block-queue.ts';
import type { LoadSource } from '../../shared/file-extents.ts';
import { createLinuxMember, type DirectoryEntry, type Inode, InodeTree } from '../../shared/inode-tree.ts';
import {
  type DirectoryRecord,
  replayDirectoryRecords,
  replayWrites,
  type WriteRecord,
} from '../../shared/log-replay.ts';
import { collectXattrs, createXattr } from '../../shared/xattrs.ts';
import { NODE_MAGIC, NODE_TYPES, NodeReader, parseNode, SUPERBLOCK_NODE_OFFSETS, type UbifsNode } from './nodes.ts';

const ROOT_INODE = 1;
const BLOCK_BYTES = 4 * KiB;
/** A leaf node's key is an inode number and, for a data node, a block number in the low 29 bits of the next word. */
const KEY_OFFSET = 24;
const KEY_BLOCK_MASK = 0x1fffffff;
// Field offsets in each type of node.
const INODE_NODE_OFFSETS = { size: 48, uid: 96, gid: 100, mode: 104, flags: 108, data: 160 };
const DATA_NODE_OFFSETS = { size: 40, compression: 44, data: 48 };
const ENTRY_NODE_OFFSETS = { inode: 40, nameLength: 50, name: 56 };
const TRUNCATION_NODE_OFFSETS = { newSize: 48 };
const ENCRYPTED_FLAG = 0x40;
const COMPRESSION_NONE = 0;
const DECODERS: Record<number, BlockDecoder> = { 1: decodeLzoBlock, 2: decodeDeflateBlock, 3: decodeZstdBlock };

export const ubifsFormat: Format = {
  name: 'ubifs',
  description: {
    title: 'UBIFS',
    category: 'filesystem',
    supported: 'The index and the journal, with LZO, zlib or zstd. Extended attributes',
    unsupported: 'Encrypted files are `locked`',
  },
  magics: [defineMagic([...NODE_MAGIC])],
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) =>
    parseNode(head, 0)?.type === NODE_TYPES.superblock && head.readUInt32LE(SUPERBLOCK_NODE_OFFSETS.lebSize) >= 8 * KiB,
  async extract(source, container) {
    const nodeReader = new NodeReader(source);
    // A volume ends at its last written block, so it may be shorter than the file system.
    container.setEndOffset(Math.min(nodeReader.sizeBytes, source.size));
    const state = new FileSystemState(source, container);
    try {
      const master = nodeReader.readMasterNode();
      for (const node of nodeReader.readIndexedNodes(master, (error) => state.recordError(error)))
        state.addNode(node, false);
      for (const node of nodeReader.readJournalNodes(master, (error) => state.recordError(error)))
        state.addNode(node, true);
    } catch (error) {
      state.recordError(toExtractionError(error));
      if (state.isEmpty) {
        container.addWarning(
          'index_lost',
          'The index is unreadable, so files were recovered by scanning all nodes. Deleted files may be included.',
        );
        for (const node of nodeReader.scanAllNodes()) state.addNode(node, true);
      }
    }
    const directories = replayDirectoryRecords(state.directoryRecords.sort(compareSequences));
    const xattrEntriesByInode = replayDirectoryRecords(state.xattrRecords.sort(compareSequences));
    const tree = new InodeTree(container, (id: number) => {
      const inode = { ...state.readInode(id), listChildren: () => directories.get(id) ?? [] };
      if (inode.error?.status !== 'locked') collectXattrs(inode, state.readXattrs(xattrEntriesByInode.get(id) ?? []));
      return inode;
    });
    await tree.addTree(ROOT_INODE);
    if (container.root.entry.status !== 'ok') await tree.addOrphanDirectories(directories);
  },
};

const compareSequences = (a: { sequence: number }, b: { sequence: number }) => a.sequence - b.sequence;

/** Accumulates inodes, directory entries and writes from nodes. File data stays in the image until it is loaded. */
class FileSystemState {
  readonly directoryRecords: (DirectoryRecord & { sequence: number })[] = [];
  /** An extended attribute is stored like a directory entry of its file. Its value is the data of an inode. */
  readonly xattrRecords: FileSystemState['directoryRecords'] = [];
  readonly #source: ByteSource;
  readonly #container: Container;
  readonly #blockQueue: BlockQueue;
  readonly #inodeNodes = new Map<number, { sequence: number; bytes: Buffer }>();
  readonly #writesByInode = new Map<number, (WriteRecord & { sequence: number; canExtendFile?: boolean })[]>();
  /** Set after a node is unreadable, because a hole in a file is then indistinguishable from missing data. */
  #missingNodesError: ExtractionError | undefined;

  constructor(source: ByteSource, container: Container) {
    this.#source = source;
    this.#container = container;
    this.#blockQueue = new BlockQueue(container.tools);
  }

  get isEmpty(): boolean {
    return this.#inodeNodes.size === 0;
  }

  recordError(error: ExtractionError): void {
    this.#container.recordError(error);
    this.#missingNodesError ??= new ExtractionError(
      error.status,
      'Some nodes of this inode may be among the unreadable nodes.',
    );
  }

  addNode({ type, sequence, imageOffset, bytes }: UbifsNode, isJournaled: boolean): void {
    if (type > NODE_TYPES.truncation) return;
    const id = bytes.readUInt32LE(KEY_OFFSET);
    if (type === NODE_TYPES.inode && sequence >= (this.#inodeNodes.get(id)?.sequence ?? 0)) {
      this.#inodeNodes.set(id, { sequence, bytes: Buffer.from(bytes) });
    } else if (type === NODE_TYPES.directoryEntry || type === NODE_TYPES.xattrEntry) {
      const nameEnd = ENTRY_NODE_OFFSETS.name + bytes.readUInt16LE(ENTRY_NODE_OFFSETS.nameLength);
      const name = Buffer.from(bytes.subarray(ENTRY_NODE_OFFSETS.name, nameEnd));
      const records = type === NODE_TYPES.directoryEntry ? this.directoryRecords : this.xattrRecords;
      records.push({ sequence, parent: id, name, inode: readUInt64LE(bytes, ENTRY_NODE_OFFSETS.inode) });
    } else if (type === NODE_TYPES.truncation) {
      this.#writesByInode
        .getOrInsert(id, [])
        .push({ sequence, offset: 0, length: 0, newSize: readUInt64LE(bytes, TRUNCATION_NODE_OFFSETS.newSize) });
    } else if (type === NODE_TYPES.data) {
      const offset = (bytes.readUInt32LE(KEY_OFFSET + 4) & KEY_BLOCK_MASK) * BLOCK_BYTES;
      const length = Math.min(BLOCK_BYTES, bytes.readUInt32LE(DATA_NODE_OFFSETS.size));
      const enqueueData = this.#createDataEnqueuer(
        bytes.readUInt16LE(DATA_NODE_OFFSETS.compression),
        imageOffset + DATA_NODE_OFFSETS.data,
        bytes.length - DATA_NODE_OFFSETS.data,
        length,
      );
      // A data node replaces its entire block, and the bytes after `length` are zeros.
      if (length < BLOCK_BYTES) this.#writesByInode.getOrInsert(id, []).push({ sequence, offset, length: BLOCK_BYTES });
      this.#writesByInode
        .getOrInsert(id, [])
        .push({ sequence, offset, length, enqueueData, canExtendFile: isJournaled });
    }
  }

  readInode(id: number): Inode<number> {
    const node = this.#inodeNodes.get(id);
    if (!node && id === ROOT_INODE) return { type: 'directory' };
    if (!node) throw this.#missingNodesError ?? new ExtractionError('damaged', `Inode ${id} is missing.`);
    const { bytes } = node;
    const data = bytes.subarray(INODE_NODE_OFFSETS.data);
    const deviceNumber = data.length >= 4 ? data.readUInt32LE(0) : 0;
    const member = createLinuxMember(
      bytes.readUInt32LE(INODE_NODE_OFFSETS.mode),
      bytes.readUInt32LE(INODE_NODE_OFFSETS.uid),
      bytes.readUInt32LE(INODE_NODE_OFFSETS.gid),
      deviceNumber,
    );
    if (bytes.readUInt32LE(INODE_NODE_OFFSETS.flags) & ENCRYPTED_FLAG)
      return { ...member, error: new ExtractionError('locked', 'The file is encrypted with fscrypt.') };
    if (member.type === 'symlink') return { ...member, linkTarget: data };
    if (member.type !== 'file') return member;
    const writes = (this.#writesByInode.get(id) ?? []).sort(compareSequences);
    // Data nodes are journaled before the inode node with the new size, so newer ones can extend the file.
    const extendingWrites = writes.filter(({ canExtendFile, sequence }) => canExtendFile && sequence > node.sequence);
    const size = extendingWrites.reduce(
      (maxEnd, { offset, length }) => Math.max(maxEnd, offset + length),
      readUInt64LE(bytes, INODE_NODE_OFFSETS.size),
    );
    return { ...member, size, extents: replayWrites(writes, size, this.#missingNodesError) };
  }

  *readXattrs(entries: DirectoryEntry<number>[]): Generator<Xattr> {
    for (const [name, id] of entries) {
      const node = this.#inodeNodes.get(id);
      if (!node)
        throw (
          this.#missingNodesError ?? new ExtractionError('damaged', `Inode ${id} of an extended attribute is missing.`)
        );
      yield createXattr(name.toString('latin1'), node.bytes.subarray(INODE_NODE_OFFSETS.data));
    }
  }

  #createDataEnqueuer(compression: number, imageOffset: number, storedBytes: number, length: number): () => LoadSource {
    return () => {
      if (compression === COMPRESSION_NONE) return () => this.#source.slice(imageOffset, storedBytes);
      const decoder = DECODERS[compression];
      if (!decoder)
        return () =>
          Promise.reject(new ExtractionError('unsupported', `UBIFS compression type ${compression} is not supported.`));
      return this.#blockQueue.enqueueFixedSizeBlock(decoder, () => this.#source.read(imageOffset, storedBytes), length);
    };
  }
}
