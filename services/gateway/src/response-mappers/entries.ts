import type { FileEntry } from '@firmstack/api';
import type { Entry } from '@firmstack/model';

export function toFileEntry(entry: Entry): FileEntry {
  return {
    path: entry.path,
    type: entry.type,
    size: entry.size,
    mode: entry.mode ?? null,
    uid: entry.uid ?? null,
    gid: entry.gid ?? null,
    blake3: entry.blake3 ?? null,
    link_target: entry.linkTarget ?? null,
    device: entry.device ?? null,
    status: entry.status,
    format: entry.format ?? null,
    header: entry.header ?? {},
    xattrs: entry.xattrs ?? {},
    architecture: entry.program?.architecture ?? null,
    media: entry.media ?? null,
  };
}

export function toListedEntry(row: { path: string; has_children: boolean; record: Omit<Entry, 'path'> }) {
  return { ...toFileEntry({ path: row.path, ...row.record }), has_children: row.has_children };
}
