import { isDeepStrictEqual } from 'node:util';
import { compareByPath, type Entry, type EntryType, joinPath, toStorableText, type Warning } from '@firmstack/model';
import type { ByteSource } from './bytes/source.ts';
import { type ExtractionError, InternalError } from './errors.ts';

/** An entry while the tree is being built. `listTree` sets its path, because a later member can still rename it. */
export class EntryNode {
  entry: Entry;
  readonly pathDepth: number;
  /** The content of a file. */
  source: ByteSource | undefined;
  children: Map<string, EntryNode> | undefined;
  warnings: Omit<Warning, 'path'>[] | undefined;
  /** Whether this is a file of bytes that no reader claimed. Such a file is not extracted further. */
  isUnclaimed = false;
  /** Whether its format, or one that it wraps, has `hasReliableProbe`. */
  hasReliableMatch = false;
  /** The distinct stack traces of internal errors. */
  errorStacks: Set<string> | undefined;
  /** Set on a container whose subtree a later import may reuse, or which is reused from an earlier import. */
  reuseState: 'reusable' | 'reused' | undefined;
  /** The highest `N` among the earlier members with this node's name, which are renamed to `name~N`. */
  #lastDuplicateNumber = 0;
  #lastNumberByStem: Map<string, number> | undefined;

  constructor(type: EntryType, parent?: EntryNode) {
    this.entry = { path: '', type, size: 0, status: 'ok' };
    this.pathDepth = parent ? parent.pathDepth + 1 : 0;
  }

  /** Adds a warning, unless the node has one with the same `code`. */
  addWarning(code: string, message: string): void {
    this.warnings ??= [];
    if (this.warnings.some((warning) => warning.code === code)) return;
    this.warnings.push({ code, message: toStorableText(message) });
  }

  /** Adds a warning for `error`. The first error sets the status, because later ones are usually its consequences. */
  recordError(error: ExtractionError): void {
    if (this.entry.status === 'ok') this.entry.status = error.status;
    this.addWarning(error.code, error.message);
    if (!(error instanceof InternalError)) return;
    this.errorStacks ??= new Set();
    this.errorStacks.add(error.stack ?? error.message);
  }

  /** Returns a function that discards the members, header fields and errors that are added after this call. */
  createRollback(): () => void {
    const previousState = {
      entry: { ...this.entry },
      children: this.children && new Map(this.children),
      warnings: this.warnings?.slice(),
    };
    return () => Object.assign(this, previousState);
  }

  *listDescendants(): Generator<EntryNode> {
    for (const child of this.children?.values() ?? []) {
      yield child;
      yield* child.listDescendants();
    }
  }

  /** Returns the next of `stem1`, `stem2`… that no child has. A stem that ends in a digit gets a hyphen: `jffs2-1`. */
  createNumberedName(stem: string): string {
    this.#lastNumberByStem ??= new Map();
    for (let number = (this.#lastNumberByStem.get(stem) ?? 0) + 1; ; number++) {
      this.#lastNumberByStem.set(stem, number);
      const name = `${stem}${/\d$/.test(stem) ? '-' : ''}${number}`;
      if (!this.children?.has(name)) return name;
    }
  }

  /**
   * Adds `child` as `name`. As in `tar -x`, it replaces an earlier member with that name. If the two differ, the
   * earlier one is kept as `name~1`.
   */
  attachChild(name: string, child: EntryNode): void {
    this.children ??= new Map();
    const previousChild = this.children.get(name);
    this.children.set(name, child);
    if (!previousChild || isIdenticalMember(previousChild.entry, child.entry)) return;
    child.#lastDuplicateNumber = previousChild.#lastDuplicateNumber + 1;
    while (this.children.has(`${name}~${child.#lastDuplicateNumber}`)) child.#lastDuplicateNumber++;
    this.children.set(`${name}~${child.#lastDuplicateNumber}`, previousChild);
    previousChild.addWarning('duplicate_path', 'A later member has the same path, so this one has a numeric suffix.');
  }
}

const COMPARED_ENTRY_FIELDS = [
  'type',
  'status',
  'mode',
  'uid',
  'gid',
  'blake3',
  'linkTarget',
  'device',
  'xattrs',
  'header',
] as const;

const isIdenticalMember = (a: Entry, b: Entry) =>
  a.type !== 'directory' && COMPARED_ENTRY_FIELDS.every((field) => isDeepStrictEqual(a[field], b[field]));

/** A container whose subtree can be shared between imports. */
interface ContainerReport {
  path: string;
  blake3: string;
  /** Whether the container and all its descendants are without warnings. */
  complete: boolean;
  /** Whether its members were skipped because an earlier import has them. */
  reused: boolean;
}

export interface TreeListing {
  entries: Entry[];
  warnings: Warning[];
  containers: ContainerReport[];
  /** Exceptions from bugs in readers, for the service's log. Each distinct stack trace is listed once. */
  internalErrors: { path: string; stack: string }[];
}

/** Assigns the paths, and flattens the tree into entries that are sorted by path. */
export function listTree(root: EntryNode): TreeListing {
  const listing: TreeListing = { entries: [], warnings: [], containers: [], internalErrors: [] };
  const listedStacks = new Set<string>();
  const visitNode = (node: EntryNode, path: string) => {
    const previousWarningCount = listing.warnings.length;
    node.entry.path = path;
    listing.entries.push(node.entry);
    for (const warning of node.warnings ?? []) listing.warnings.push({ ...warning, path });
    for (const stack of node.errorStacks ?? []) {
      if (!listedStacks.has(stack)) listing.internalErrors.push({ path, stack });
      listedStacks.add(stack);
    }
    for (const [name, child] of node.children ?? []) visitNode(child, joinPath(path, name));
    if (!node.reuseState || !node.entry.blake3) return;
    const complete = listing.warnings.length === previousWarningCount;
    listing.containers.push({ path, blake3: node.entry.blake3, complete, reused: node.reuseState === 'reused' });
  };
  visitNode(root, '');
  listing.entries.sort(compareByPath);
  return listing;
}
