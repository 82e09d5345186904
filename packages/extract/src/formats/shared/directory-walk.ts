import type { Container, Member } from '../../container.ts';
import { toExtractionError } from '../../errors.ts';
import type { EntryNode } from '../../tree.ts';
import { createDirectoryCycleError } from './reader-errors.ts';

/** One name in a directory. */
export interface DirectoryLink {
  name: Buffer;
  /** Identifies the directory or file. All of its hard links have the same id. */
  id?: number;
  /** Determines the entry's type if `readMember` throws. */
  isDirectory: boolean;
  /** Reads the file or directory. For a directory, the result's `links` lists its entries. */
  readMember(): Member & { links?: Iterable<DirectoryLink> };
}

/**
 * Adds the tree of a file system that is read synchronously. An error affects only the file, or the remaining entries
 * of the directory, in which it occurs.
 */
export function addDirectoryTree(container: Container, rootId: number, rootLinks: Iterable<DirectoryLink>): void {
  const nodesById = new Map<number, EntryNode>([[rootId, container.root]]);
  const stack: [EntryNode, Iterable<DirectoryLink>][] = [[container.root, rootLinks]];
  for (let pendingDirectory = stack.pop(); pendingDirectory; pendingDirectory = stack.pop()) {
    const [directory, links] = pendingDirectory;
    try {
      for (const link of links) {
        const member = tryReadMember(link);
        const visitedNode = link.id === undefined ? undefined : nodesById.get(link.id);
        if (visitedNode && member.links) member.error = createDirectoryCycleError();
        const isHardLink = visitedNode?.entry.type === 'file' && visitedNode !== container.root;
        const node = container.addChild(
          directory,
          link.name,
          isHardLink ? { ...member, sameContentAs: visitedNode } : member,
        );
        if (visitedNode) continue;
        if (link.id !== undefined) nodesById.set(link.id, node);
        if (member.links) stack.push([node, member.links]);
      }
    } catch (error) {
      directory.recordError(toExtractionError(error));
    }
  }
}

function tryReadMember(link: DirectoryLink): ReturnType<DirectoryLink['readMember']> {
  try {
    return link.readMember();
  } catch (error) {
    return { type: link.isDirectory ? 'directory' : 'file', error: toExtractionError(error) };
  }
}
