import { createUnixMember, type Member } from '../../../container.ts';
import { ExtractionError } from '../../../errors.ts';
import type { ListedMember } from '../../shared/tool-output.ts';

export interface RarMember extends ListedMember {
  /** Whether the data is stored without compression. */
  isStored: boolean;
  /** For a hard link or a file copy, the path of the member that has the content. */
  hardLinkTarget?: Buffer;
}

/** A header, and the data that follows it. */
export interface RarBlock {
  kind: 'main' | 'member' | 'end' | 'other';
  headerBytes: number;
  dataBytes: number;
  member?: RarMember;
  /** Set only for an end block. */
  hasNextVolume?: boolean;
}

export const createHeaderError = (offset: number) =>
  new ExtractionError('damaged', `The header at byte ${offset} is damaged.`);

export const createSplitMemberError = () =>
  new ExtractionError('truncated', 'Part of this member is in another volume.');

/** `attributes` is an `st_mode` if the archive was created on Unix, and is ignored otherwise. */
export function createMember(isDirectory: boolean, isUnix: boolean, attributes: number): Member {
  if (isUnix) return createUnixMember(isDirectory ? 0o40000 | (attributes & 0o7777) : attributes);
  return { type: isDirectory ? 'directory' : 'file' };
}
