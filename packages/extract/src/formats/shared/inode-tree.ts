import { KiB } from '@firmstack/model';
import { type Container, createUnixMember, type Member } from '../../container.ts';
import { ExtractionError, toExtractionError } from '../../errors.ts';
import type { EntryNode } from '../../tree.ts';
import { assembleFile, type FileExtent } from './file-extents.ts';
import { createDirectoryCycleError } from './reader-errors.ts';
import { addRootXattrs } from './xattrs.ts';

export type DirectoryEntry<Id> = [name: Buffer, id: Id];

export interface Inode<Id> extends Member {
  /** Lists the entries of a directory, without `.` and `..`. */
  listChildren?: () => Iterable<DirectoryEntry<Id>> | AsyncIterable<DirectoryEntry<Id>>;
  /** The `size` bytes of a file's content, or of a symbolic link's target. */
  extents?: FileExtent[];
}

/** Files are added in batches, so that `BlockQueue` can read ahead across files. */
const FILE_BATCH_SIZE = 8192;
const MAX_LINK_TARGET_BYTES = 64 * KiB;

export const isDotEntry = (name: Buffer): boolean => /^\.\.?$/.test(name.toString('latin1'));

/** `device` is a device number in Linux's 16-bit or 32-bit encoding. */
export function createLinuxMember(mode: number, uid: number | undefined, gid: number | undefined, device = 0): Member {
  return { ...createUnixMember(mode, (device >>> 8) & 0xfff, (device & 0xff) | ((device >>> 12) & 0xfff00)), uid, gid };
}

/**
 * Adds the tree of a file system whose inodes or blocks are decoded asynchronously. An error affects only the inode or
 * the directory in which it occurs.
 */
export class InodeTree<Id> {
  readonly #container: Container;
  readonly #readInode: (id: Id) => Inode<Id> | Promise<Inode<Id>>;
  readonly #root: EntryNode;
  /** Each inode is read once, even if it has several hard links. */
  readonly #inodesById = new Map<Id, Inode<Id>>();
  readonly #pendingFiles: [parent: EntryNode, name: Buffer, inode: Inode<Id>][] = [];

  constructor(container: Container, readInode: (id: Id) => Inode<Id> | Promise<Inode<Id>>, root = container.root) {
    this.#container = container;
    this.#root = root;
    this.#readInode = readInode;
  }

  async addTree(rootId: Id): Promise<void> {
    const inode = await this.#readInode(rootId);
    if (!inode.listChildren) throw new ExtractionError('damaged', 'The root inode is not a directory.');
    this.#inodesById.set(rootId, inode);
    addRootXattrs(this.#container, inode, this.#root);
    await this.#addChildren(this.#root, inode);
    await this.#addPendingFiles();
  }

  /**
   * Adds the non-empty `directories` that no directory lists, as `lost+found/<id>`. In a log-structured file system, a
   * directory's entries can remain after the record that links it to its parent is lost.
   */
  async addOrphanDirectories(directories: Map<Id, DirectoryEntry<Id>[]>): Promise<void> {
    const listedIds = new Set([...directories.values()].flat().map(([, id]) => id));
    for (const [id, children] of directories) {
      if (this.#inodesById.has(id) || listedIds.has(id) || children.length === 0) continue;
      const error = new ExtractionError('damaged', 'The name and the parent of this directory are unknown.');
      const parent = this.#container.addChild(this.#root, Buffer.from('lost+found'), { type: 'directory' });
      const node = this.#container.addChild(parent, Buffer.from(`${id}`), { type: 'directory', error });
      await this.#addChildren(node, { type: 'directory', listChildren: () => children });
    }
    await this.#addPendingFiles();
  }

  async #addChildren(directory: EntryNode, { listChildren }: Inode<Id>): Promise<void> {
    try {
      for await (const [name, id] of listChildren?.() ?? []) await this.#addChild(directory, name, id);
    } catch (thrown) {
      const error = toExtractionError(thrown);
      if (error.code === 'limit_exceeded') throw error;
      directory.recordError(error);
    }
  }

  async #addChild(parent: EntryNode, name: Buffer, id: Id): Promise<void> {
    const visitedInode = this.#inodesById.get(id);
    const inode = visitedInode ?? (await this.#tryReadInode(id));
    this.#inodesById.set(id, inode);
    if (inode.type !== 'directory') {
      if (this.#pendingFiles.push([parent, name, inode]) >= FILE_BATCH_SIZE) await this.#addPendingFiles();
    } else if (visitedInode) {
      this.#container.addChild(parent, name, { ...inode, error: createDirectoryCycleError() });
    } else {
      await this.#addChildren(this.#container.addChild(parent, name, inode), inode);
    }
  }

  async #tryReadInode(id: Id): Promise<Inode<Id>> {
    try {
      return await this.#readInode(id);
    } catch (error) {
      return { type: 'file', error: toExtractionError(error) };
    }
  }

  async #addPendingFiles(): Promise<void> {
    for (const [parent, name, inode] of this.#pendingFiles.splice(0)) {
      const member = inode.extents && !inode.sameContentAs ? await loadContent(inode, inode.extents) : inode;
      const node = this.#container.addChild(parent, name, member);
      if (inode.type === 'file') inode.sameContentAs ??= node;
    }
  }
}

/** Returns `member` with the `source` or the `linkTarget` that `extents` hold. */
async function loadContent(member: Member, extents: FileExtent[]): Promise<Member> {
  const { source, size, error = member.error } = await assembleFile(member.size ?? 0, extents);
  if (member.type !== 'symlink') return { ...member, source, error };
  const linkTarget = source.read(0, MAX_LINK_TARGET_BYTES);
  const truncationError =
    linkTarget.length < size
      ? new ExtractionError('truncated', `The link target is truncated to ${linkTarget.length} of ${size} bytes.`)
      : undefined;
  return { ...member, linkTarget, error: error ?? truncationError };
}
