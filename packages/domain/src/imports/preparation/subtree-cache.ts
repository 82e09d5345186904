import { type Entry, joinPath } from '@firmstack/model';
import { findDerivedEntries } from '../../snapshots/derivations.ts';
import type { Preparation } from './context.ts';

/** Beyond this count, contents are extracted again, so that reuse cannot bypass the extractor's limit on entries. */
const MAX_REUSED_ENTRIES = 1_000_000;

/** The subtrees that the same version of a tool derived from the same bytes in earlier imports. */
export class SubtreeCache {
  readonly #preparation: Preparation;
  readonly #tool: string;
  readonly #subtreesByHash = new Map<string, Entry[]>();
  #entryCount = 0;

  constructor(preparation: Preparation, tool: string) {
    this.#preparation = preparation;
    this.#tool = tool;
  }

  /**
   * Loads the subtree of `blake3` for the other methods, and returns whether it is reusable. A subtree with a damaged
   * file is not reusable, so that importing the same bytes again repairs the file.
   */
  async loadIfReusable(blake3: string): Promise<boolean> {
    const { archive, db, importRecord, task } = this.#preparation;
    if (importRecord.reextract || this.#entryCount > MAX_REUSED_ENTRIES) return false;
    const tree = this.#subtreesByHash.get(blake3) ?? (await findDerivedEntries(db, blake3, this.#tool));
    if (!tree) return false;
    const blobs = tree.flatMap((entry) => (entry.path !== '' && entry.blake3) || []);
    if (!this.#subtreesByHash.has(blake3) && !(await archive.verifyContents({ blobs, snapshots: [] }, task.signal)))
      return false;
    this.#subtreesByHash.set(blake3, tree);
    this.#entryCount += tree.length;
    return true;
  }

  /** Returns the subtree as a complete snapshot, without the root's attributes from its former parent container. */
  getTree(blake3: string): Entry[] {
    return (this.#subtreesByHash.get(blake3) ?? []).map((entry) => {
      const { mode, uid, gid, xattrs, ...contentFields } = entry;
      return entry.path === '' ? contentFields : entry;
    });
  }

  /** Completes `entries` with the header and the members of each container that the extractor skipped. */
  expandContainers(entries: Entry[], skippedPaths: Set<string>): Entry[] {
    return entries.flatMap((entry) => {
      if (!skippedPaths.has(entry.path) || !entry.blake3) return entry;
      const header = this.#subtreesByHash.get(entry.blake3)?.find(({ path }) => path === '')?.header;
      return [{ ...entry, header }, ...this.listDescendants(entry.blake3, entry.path)];
    });
  }

  /** Returns the subtree's entries except its root, with `path` prefixed to their paths. */
  listDescendants(blake3: string, path: string): Entry[] {
    const descendants = (this.#subtreesByHash.get(blake3) ?? []).filter((entry) => entry.path !== '');
    return descendants.map((entry) => ({ ...entry, path: joinPath(path, entry.path) }));
  }
}
