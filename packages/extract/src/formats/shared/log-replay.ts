import type { ExtractionError } from '../../errors.ts';
import { createErrorExtent, type FileExtent, type LoadSource } from './file-extents.ts';
import type { DirectoryEntry } from './inode-tree.ts';

// Computes the current state of a log-structured file system (JFFS2, UBIFS, YAFFS2) from its records.

/** A record that writes bytes of a file, sets its size, or both. */
export interface WriteRecord {
  offset: number;
  length: number;
  /**
   * Enqueues the record's data for decoding. Called at most once, and only if later records do not overwrite all of it.
   * Absent for a hole.
   */
  enqueueData?: () => LoadSource;
  /** The file size that this record sets. Bytes that earlier records wrote beyond it are discarded. */
  newSize?: number;
}

/**
 * Returns the extents of a file of `size` bytes after `writes`, which are ordered oldest first. `missingDataError` is
 * for a format that writes every byte: the file ends with that error at the first range that no record covers.
 */
export function replayWrites(writes: WriteRecord[], size: number, missingDataError?: ExtractionError): FileExtent[] {
  let maxEnd = size;
  const rangesNewestFirst = writes.toReversed().map((write) => {
    const range = { write, start: Math.min(write.offset, maxEnd), end: Math.min(write.offset + write.length, maxEnd) };
    maxEnd = Math.min(maxEnd, write.newSize ?? maxEnd);
    return range;
  });
  const boundaries = [...new Set([0, size, ...rangesNewestFirst.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  const indexByBoundary = new Map(boundaries.map((boundary, index) => [boundary, index]));
  // The newest write of each interval between two adjacent boundaries.
  const newestWrites = new Array<WriteRecord | undefined>(boundaries.length - 1).fill(undefined);
  for (const { write, start, end } of rangesNewestFirst) {
    const endIndex = indexByBoundary.get(end) ?? 0;
    for (let index = indexByBoundary.get(start) ?? 0; index < endIndex; index++) newestWrites[index] ??= write;
  }

  const extents: FileExtent[] = [];
  const loadersByWrite = new Map<WriteRecord, LoadSource>();
  for (const [index, write] of newestWrites.entries()) {
    const [offset = 0, end = 0] = boundaries.slice(index, index + 2);
    if (!write && missingDataError) return [...extents, createErrorExtent(offset, missingDataError)];
    if (!write?.enqueueData) continue;
    const loadSource = loadersByWrite.get(write) ?? write.enqueueData();
    loadersByWrite.set(write, loadSource);
    extents.push({ offset, length: end - offset, sourceOffset: offset - write.offset, loadSource });
  }
  return extents;
}

/** A record that links `name` in the directory `parent` to `inode`, or unlinks it if `inode` is 0. */
export interface DirectoryRecord {
  parent: number;
  name: Buffer;
  inode: number;
}

/** Returns the entries of each directory after `records`, which are ordered oldest first. */
export function replayDirectoryRecords(records: DirectoryRecord[]): Map<number, DirectoryEntry<number>[]> {
  const newestRecords = new Map(
    records.map((record) => [`${record.parent}/${record.name.toString('latin1')}`, record]),
  );
  const directories = new Map<number, DirectoryEntry<number>[]>();
  for (const { parent, name, inode } of newestRecords.values()) {
    if (inode !== 0) directories.getOrInsert(parent, []).push([name, inode]);
  }
  return directories;
}
