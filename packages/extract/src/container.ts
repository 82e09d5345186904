import { type EntryType, encodeBytes, encodeName } from '@firmstack/model';
import { type ByteSource, EMPTY_SOURCE } from './bytes/source.ts';
import { createTruncationError, ExtractionError, toExtractionError } from './errors.ts';
import type { ExtractionBudget } from './limits.ts';
import { encodeHeader, encodeXattrs, type HeaderFields, type Xattr } from './metadata.ts';
import type { ReaderTools } from './reader-tools.ts';
import { EntryNode } from './tree.ts';

/** A file, directory, link or special file, as a reader reports it. */
export interface Member {
  type: EntryType;
  /** Bits other than the permissions are ignored. */
  mode?: number;
  uid?: number;
  gid?: number;
  /** The content of a file. It is read and hashed when the member is added. */
  source?: ByteSource;
  /** The size that the container declares. If `source` is shorter, the entry is `truncated`. */
  size?: number;
  linkTarget?: Buffer;
  /** The type and numbers of a device, such as `c 5:1`. */
  device?: string;
  xattrs?: Xattr[];
  /** Replaces `source` for a hard link: an earlier file with the same content, which is not read again. */
  sameContentAs?: EntryNode;
  /** Whether the file is an unclaimed range. Set by `addUnclaimedRanges`. */
  isUnclaimed?: boolean;
  /** The reason why the member could not be read completely. */
  error?: ExtractionError;
}

/**
 * Bytes that belong to no member (`addGap`), or that follow a concatenable archive (`addContinuation`). `offset` is the
 * position of `source` in the enclosing file, disk or partition.
 */
export interface NonMemberSource {
  kind: 'nonMember' | 'continuation';
  node: EntryNode;
  source: ByteSource;
  name: string;
  offset: number;
  shouldScan: boolean;
}

/** A source that is extracted into `node` after the reader that reported it has returned. */
export type InnerSource =
  | { kind: 'volume'; node: EntryNode; source: ByteSource }
  | { kind: 'wrapped'; node: EntryNode; source: ByteSource; validate?: () => Rejection | undefined }
  | NonMemberSource;

/** The reason why a wrapper's members are discarded, and optionally a source to extract instead. */
export interface Rejection {
  error: ExtractionError;
  fallback?: ByteSource;
}

/** The state and operations of an extraction that a `Container` uses. */
export interface ContainerHost {
  budget: ExtractionBudget;
  luksKeys: Buffer[];
  /** Hashes and classifies `source` as the content of the file `node`. */
  setContent(node: EntryNode, source: ByteSource): void;
  /** Copies the hash and classification of `targetNode` to its hard link `node`. */
  shareContent(node: EntryNode, targetNode: EntryNode): void;
}

/** Entry types by the `S_IFMT` bits of `st_mode`. */
const ENTRY_TYPES_BY_MODE: Record<number, EntryType> = {
  1: 'fifo',
  2: 'device',
  4: 'directory',
  6: 'device',
  8: 'file',
  10: 'symlink',
  12: 'socket',
};
const CHARACTER_DEVICE = 2;

/** Returns a member with the type, permissions and device of a Unix `st_mode` and device numbers. */
export function createUnixMember(mode: number, major = 0, minor = 0): Member {
  const typeBits = (mode >> 12) & 15;
  const type = ENTRY_TYPES_BY_MODE[typeBits] ?? 'file';
  if (type !== 'device') return { type, mode };
  return { type, mode, device: `${typeBits === CHARACTER_DEVICE ? 'c' : 'b'} ${major}:${minor}` };
}

/** The output of one reader: members, header fields, errors, and sources that remain to be extracted. */
export class Container {
  readonly root: EntryNode;
  readonly tools: ReaderTools;
  readonly luksKeys: Buffer[];
  /** Whether the format was found by a scan, in which case unrelated data may follow it. */
  readonly isScanMatch: boolean;
  readonly innerSources: InnerSource[] = [];
  endOffset: number | undefined;
  readonly #host: ContainerHost;

  constructor(root: EntryNode, host: ContainerHost, tools: ReaderTools, isScanMatch: boolean) {
    this.root = root;
    this.#host = host;
    this.tools = tools;
    this.luksKeys = host.luksKeys;
    this.isScanMatch = isScanMatch;
  }

  /** Adds a member by its path and creates missing parents. `..` is an ordinary name, and links are not followed. */
  addMember(path: Buffer | string, member: Member): EntryNode {
    const names = splitPath(path);
    if (names.length === 0 && member.type === 'directory') return this.root;
    const baseName = names.pop() ?? 'content';
    let parent = this.root;
    for (const name of names) parent = this.#addNode(parent, name, { type: 'directory' });
    return this.#addNode(parent, baseName, member);
  }

  /** Adds a member to `parent`, which is `root` or a directory below it. `name` may contain any bytes. */
  addChild(parent: EntryNode, name: Buffer, member: Member): EntryNode {
    return this.#addNode(parent, encodeName(name) || 'content', member);
  }

  /** Adds `path` as a hard link to the earlier member at `targetPath`. */
  addHardLink(path: Buffer | string, targetPath: Buffer | string): EntryNode {
    const targetNode = splitPath(targetPath).reduce<EntryNode | undefined>(
      (node, name) => node?.children?.get(name),
      this.root,
    );
    if (!targetNode || targetNode === this.root || targetNode.entry.type === 'directory') {
      const error = new ExtractionError(
        'damaged',
        `The target of this hard link, ${targetPath.toString().slice(0, 200)}, is missing.`,
      );
      return this.addMember(path, { type: 'file', error });
    }
    const { type, mode, uid, gid, device, linkTarget } = targetNode.entry;
    const link = this.addMember(path, { type, mode, uid, gid, device, sameContentAs: targetNode });
    if (linkTarget !== undefined) link.entry.linkTarget = linkTarget;
    if (targetNode.entry.xattrs) link.entry.xattrs = targetNode.entry.xattrs;
    return link;
  }

  /**
   * Adds the payload of a wrapper, such as a compressor, which has no path component. If `source` is a container, its
   * members become members of this one. Otherwise it becomes the file `content`. `validate` is called afterwards: if it
   * returns a rejection, the members are discarded and the rejection's error is recorded.
   */
  addWrappedSource(source: ByteSource, validate?: () => Rejection | undefined): void {
    this.innerSources.push({ kind: 'wrapped', node: this.root, source, validate });
  }

  /** Adds a directory with the members of `source`, such as a partition. `source` itself is not stored as a file. */
  addVolume(name: string, source: ByteSource, error?: ExtractionError): EntryNode {
    const node = this.addMember(name, { type: 'directory', error });
    this.innerSources.push({ kind: 'volume', node, source });
    return node;
  }

  /**
   * Adds a range of `source` that belongs to no member. Unless it is blank, it becomes the directory `name`, with the
   * matches of a scan (`gzip1`, `squashfs1`…) and the remaining bytes as files (`data1`…).
   */
  addNonMemberRange(name: string, source: ByteSource, offset = 0, size?: number, { shouldScan = true } = {}): void {
    const rangeSource = source.slice(offset, size);
    this.innerSources.push({ kind: 'nonMember', name, node: this.root, source: rangeSource, offset, shouldScan });
  }

  /**
   * Adds the bytes after an archive whose format can be concatenated. Call it instead of `setEndOffset`. If `source`
   * starts with a container, its members are added to this one. Otherwise `source` is the non-member range `trailer`.
   */
  addContinuation(source: ByteSource): void {
    this.endOffset = undefined;
    this.innerSources.push({
      kind: 'continuation',
      name: 'trailer',
      node: this.root,
      source,
      offset: 0,
      shouldScan: true,
    });
  }

  /** Sets the offset at which the format ends. The bytes after it become the non-member range `trailer`. */
  setEndOffset(offset: number): void {
    this.endOffset = offset;
  }

  /** Records header fields as `format.field`, on the container or on one of its members. */
  addHeader(format: string, fields: HeaderFields, node: EntryNode = this.root): void {
    const header = encodeHeader(format, fields, node.entry.header);
    if (header) node.entry.header = header;
  }

  /** Adds a warning without changing the container's status. */
  addWarning(code: string, message: string): void {
    this.root.addWarning(code, message);
  }

  /** Sets the container's status and adds a warning, for an error after which the reader can continue. */
  recordError(error: ExtractionError): void {
    this.root.recordError(error);
  }

  #addNode(parent: EntryNode, name: string, member: Member): EntryNode {
    const existingNode = parent.children?.get(name);
    const isExistingDirectory = member.type === 'directory' && existingNode?.entry.type === 'directory';
    if (!isExistingDirectory) this.#host.budget.reserveEntry(parent.pathDepth + 1);
    const node = isExistingDirectory ? existingNode : new EntryNode(member.type, parent);
    const { entry } = node;
    if (member.mode !== undefined) entry.mode = member.mode & 0o7777;
    if (member.uid !== undefined) entry.uid = member.uid;
    if (member.gid !== undefined) entry.gid = member.gid;
    if (member.linkTarget) entry.linkTarget = encodeBytes(member.linkTarget);
    if (member.device) entry.device = member.device;
    if (member.xattrs?.length) entry.xattrs = encodeXattrs(member.xattrs);
    if (member.isUnclaimed) node.isUnclaimed = true;
    if (member.error) node.recordError(member.error);
    if (member.type === 'file' && member.sameContentAs) this.#host.shareContent(node, member.sameContentAs);
    else if (member.type === 'file') this.#setMemberContent(node, member);
    if (!isExistingDirectory) parent.attachChild(name, node);
    return node;
  }

  #setMemberContent(node: EntryNode, member: Member): void {
    const { source = EMPTY_SOURCE, size = 0 } = member;
    if (source.size < size && !member.error) node.recordError(createTruncationError(source.size, size));
    try {
      this.#host.budget.reserveExpandedBytes(source.size);
      this.#host.setContent(node, source);
    } catch (error) {
      node.recordError(toExtractionError(error));
      this.#host.setContent(node, EMPTY_SOURCE);
    }
  }
}

/** Printable ASCII without `%`, which `encodeName` leaves unchanged. */
const UNESCAPED_PATH_PATTERN = /^[ -$&-~]*$/;

/** Returns the encoded components of `path`, without the empty ones and `.`. */
function splitPath(path: Buffer | string): string[] {
  const text = (typeof path === 'string' ? Buffer.from(path) : path).toString('latin1');
  const names = text.split('/').filter((name) => name !== '' && name !== '.');
  if (UNESCAPED_PATH_PATTERN.test(text) && !names.includes('..')) return names;
  return names.map((name) => encodeName(Buffer.from(name, 'latin1')));
}
