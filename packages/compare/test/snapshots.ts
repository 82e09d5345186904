import { getParentPath, hashBlake3 } from '@firmstack/model';

/**
 * Creates snapshot entries from `{ path: content }` or `{ path: fields }`, and adds the parent directories and the
 * root.
 */
export function createSnapshot(files) {
  const entries = new Map();
  for (const [path, value] of Object.entries(files)) {
    const { content, ...fields } = typeof value === 'string' ? { content: value } : value;
    const typeFields =
      content === undefined
        ? { type: 'directory', size: 0 }
        : { type: 'file', size: content.length, blake3: hashBlake3(content) };
    entries.set(path, { path, status: 'ok', ...typeFields, ...fields });
  }
  for (const path of entries.keys()) {
    const parent = getParentPath(path);
    if (!entries.has(parent)) entries.set(parent, { path: parent, status: 'ok', type: 'directory', size: 0 });
  }
  return [...entries.values()];
}
