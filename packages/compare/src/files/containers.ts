import { getParentPath } from '@firmstack/model';
import type { FileChange } from './changes.ts';

/** The container paths of one side of a comparison. */
export interface ContainerPaths {
  /** Paths of the files whose contents were extracted. */
  extractedPaths: ReadonlySet<string>;
  /** Paths of the uploads themselves: '' and `(part 2)`, `(part 3)`… */
  uploadPaths: ReadonlySet<string>;
}

/**
 * Adds the difference `packaging` to each container whose bytes differ while its header and descendants are equal. For
 * any other upload that is not a program, removes the difference `content`, which the other changes already imply, and
 * drops the change if no difference remains.
 */
export function markPackagingChanges(changes: FileChange[], from: ContainerPaths, to: ContainerPaths): FileChange[] {
  const isUpload = (path: string) => from.uploadPaths.has(path) || to.uploadPaths.has(path);
  const changedAncestors = new Set<string>();
  for (const change of changes) {
    for (let path of [change.path, change.from?.path ?? change.path]) {
      while (!isUpload(path) && path !== '' && !changedAncestors.has(getParentPath(path))) {
        path = getParentPath(path);
        changedAncestors.add(path);
      }
    }
  }

  return changes.flatMap((change): FileChange | [] => {
    const { path, differences } = change;
    if (!differences.includes('content') || !from.extractedPaths.has(path) || !to.extractedPaths.has(path))
      return change;
    if (!changedAncestors.has(path) && !differences.includes('header')) {
      return { ...change, differences: [...differences, 'packaging'] };
    }
    if (!isUpload(path) || change.from?.program || change.to?.program) return change;
    const ownDifferences = differences.filter((difference) => difference !== 'content');
    return ownDifferences.length > 0 ? { ...change, differences: ownDifferences } : [];
  });
}
