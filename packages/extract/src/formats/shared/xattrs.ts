import { hashBlake3, KiB } from '@firmstack/model';
import type { Container, Member } from '../../container.ts';
import { toExtractionError } from '../../errors.ts';
import type { Xattr } from '../../metadata.ts';
import { formatBinaryAcl } from './posix-acl.ts';

export const ACL_NAMES = { access: 'system.posix_acl_access', default: 'system.posix_acl_default' };
/** Linux's limit. No file system that Linux wrote has a larger value. */
export const MAX_XATTR_VALUE_BYTES = 64 * KiB;
/** A longer value is recorded as its hash, because any number of inodes can share it and each entry stores a copy. */
const MAX_VERBATIM_VALUE_BYTES = 4 * KiB;

/** Name prefixes by the index that ext stores. EROFS uses the same numbers. */
export const EXT_XATTR_PREFIXES: Record<number, string> = {
  0: '',
  1: 'user.',
  2: ACL_NAMES.access,
  3: ACL_NAMES.default,
  4: 'trusted.',
  5: 'lustre.',
  6: 'security.',
  7: 'system.',
  8: 'system.richacl',
  10: 'gnu.',
};

/** Returns the full name, as Latin-1. An unknown `index` stays in the name, so that different names stay different. */
export function getXattrName(prefixes: Record<number, string>, index: number, suffix: Buffer): string {
  return (prefixes[index] ?? `namespace${index}.`) + suffix.toString('latin1');
}

/** Returns an attribute in the form that is the same for every format. `name` is Latin-1. */
export function createXattr(name: string, storedValue: Buffer): Xattr {
  let value = storedValue;
  if (name === ACL_NAMES.access || name === ACL_NAMES.default) value = formatBinaryAcl(value) ?? value;
  // The NUL terminator of an SELinux label is optional, and image builders differ in whether they write it.
  if (name === 'security.selinux' && value.at(-1) === 0) value = value.subarray(0, -1);
  if (value.length > MAX_VERBATIM_VALUE_BYTES) value = Buffer.from(`blake3:${hashBlake3(value)}`);
  return { name: Buffer.from(name, 'latin1'), value };
}

/** Sets `member.xattrs`. An input error sets the member's status, and its content is still extracted. */
export function collectXattrs(member: Member, xattrs: Iterable<Xattr>): void {
  member.xattrs = [];
  try {
    for (const xattr of xattrs) member.xattrs.push(xattr);
  } catch (error) {
    member.error ??= toExtractionError(error);
  }
}

/**
 * Records the root directory's extended attributes as header fields, because the `xattrs` of the container's entry
 * describe the container file itself.
 */
export function addRootXattrs(container: Container, { xattrs = [], error }: Member, root = container.root): void {
  container.addHeader(
    'root-xattr',
    Object.fromEntries(xattrs.map(({ name, value }) => [name.toString(), value])),
    root,
  );
  if (error) root.recordError(error);
}
