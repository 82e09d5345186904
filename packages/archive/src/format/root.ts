import { hashBlake3 } from '@firmstack/model';
import type { RootRow } from '../queries/roots.ts';

export interface RootRef {
  kind: 'import' | 'analysis' | 'job' | 'names';
  id: string;
}

/** A garbage collection root. A blob stays in the archive while a root references it. */
export interface Root extends RootRef {
  blobs: string[];
  /** The blobs of these snapshots' entries count as referenced too. */
  snapshots: string[];
  /** JSON that the caller defines. `rebuild` returns it unchanged. */
  record: unknown;
}

/** Returns the JSON for the column `archive_roots.document`. */
export const encodeRootDocument = ({ blobs, snapshots, record }: Root) => JSON.stringify({ blobs, snapshots, record });

export const toRoot = ({ kind, id, document }: RootRow): Root => ({ kind, id, ...JSON.parse(document) });

/** Encodes two lines: the root as JSON, and the BLAKE3 hash of that line. */
export function encodeRootRecord(row: RootRow): Buffer {
  const line = JSON.stringify({ version: row.version, addedBytes: row.addedBytes, ...toRoot(row) });
  return Buffer.from(`${line}\n${hashBlake3(line)}\n`);
}

/** Returns undefined if the record is missing or damaged. */
export function decodeRootRecord(recordName: string, bytes: Buffer | undefined): RootRow | undefined {
  const [line = '', hash] = bytes?.toString().split('\n') ?? [];
  if (hashBlake3(line) !== hash) return undefined;
  const { version, addedBytes, ...root } = JSON.parse(line);
  return { kind: root.kind, id: root.id, recordName, version, addedBytes, document: encodeRootDocument(root) };
}
