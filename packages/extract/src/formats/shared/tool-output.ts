import type { ByteSource } from '../../bytes/source.ts';
import type { Container, Member } from '../../container.ts';
import type { ExtractionError } from '../../errors.ts';
import { computeCrc32 } from './crc32.ts';

// Support for archives that an external tool decompresses to its standard output.

const MAX_LINK_TARGET_BYTES = 4096;

/** A member as the listing of its archive describes it. */
export interface ListedMember extends Member {
  path: Buffer;
  size: number;
  crc?: number;
}

/**
 * Sets the `source` of each member to its range of `output`, the concatenated contents of all members. The tool writes
 * an unknown number of bytes for a member that it fails on, so members are matched from both ends of `output`. A match
 * needs the member's CRC or, if it has none, `isKnownComplete`. A member with an `error` is expected to have no output.
 */
export function assignMemberSources(
  output: ByteSource,
  members: ListedMember[],
  isKnownComplete: (member: ListedMember) => boolean,
): void {
  const tryAssignSource = (member: ListedMember, offset: number, maxEndOffset: number) => {
    if (offset < 0 || offset + member.size > maxEndOffset) return false;
    const source = output.slice(offset, member.size);
    if (member.crc === undefined ? !isKnownComplete(member) : computeCrc32(source) !== member.crc) return false;
    member.source = source;
    return true;
  };
  const membersWithOutput = members.filter(({ size, error }) => size > 0 && !error);
  let matchedPrefixEnd = 0;
  for (const member of membersWithOutput) {
    if (tryAssignSource(member, matchedPrefixEnd, output.size)) matchedPrefixEnd += member.size;
    // Without CRCs, the offsets of the following members cannot be verified.
    else if (member.crc === undefined) break;
  }
  let matchedSuffixStart = output.size;
  for (const member of membersWithOutput.toReversed()) {
    if (
      member.source ||
      member.crc === undefined ||
      !tryAssignSource(member, matchedSuffixStart - member.size, matchedSuffixStart)
    )
      break;
    matchedSuffixStart -= member.size;
  }
}

/** Adds `member`, with `missingDataError` if it is not empty and has no `source`. */
export function addListedMember(container: Container, member: ListedMember, missingDataError: ExtractionError): void {
  const error = member.error ?? (member.size > 0 && !member.source ? missingDataError : undefined);
  const linkTarget =
    member.linkTarget ?? (member.type === 'symlink' ? member.source?.read(0, MAX_LINK_TARGET_BYTES) : undefined);
  container.addMember(member.path, { ...member, error, linkTarget });
}
