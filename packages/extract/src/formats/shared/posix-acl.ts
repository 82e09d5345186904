// POSIX ACLs are recorded as text, such as `user::rw-,user:1000:r--,group::r--,mask::r--,other::---`.

/** Tag names by `e_tag`. Linux orders the entries by tag, and then by id. */
const TAG_NAMES: Record<number, string> = { 1: 'user', 2: 'user', 4: 'group', 8: 'group', 16: 'mask', 32: 'other' };
const TAGS_WITH_ID = [2, 8];
/**
 * In the `compact` form of ext and JFFS2, only named user and group entries have an id field. In the `full` form that
 * `getxattr` returns, every entry has one.
 */
const ACL_VERSIONS = { compact: 1, full: 2 };
const TEXT_ENTRY_PATTERN = /^(user|group|mask|other):([^:]*):([r-][w-][x-])(?::(\d+))?$/;

/** Converts a binary ACL to text. Returns `undefined` if `acl` is invalid. */
export function formatBinaryAcl(acl: Buffer): Buffer | undefined {
  if (acl.length < 8 || acl.length % 4 !== 0) return undefined;
  const isBigEndian = acl[0] === 0;
  const readField = (offset: number, sizeBytes: number) =>
    isBigEndian ? acl.readUIntBE(offset, sizeBytes) : acl.readUIntLE(offset, sizeBytes);
  const version = readField(0, 4);
  if (version !== ACL_VERSIONS.compact && version !== ACL_VERSIONS.full) return undefined;
  const entries: string[] = [];
  for (let offset = 4; offset < acl.length;) {
    const [tag, permissionBits] = [readField(offset, 2), readField(offset + 2, 2)];
    const hasId = TAGS_WITH_ID.includes(tag);
    const entryBytes = hasId || version === ACL_VERSIONS.full ? 8 : 4;
    if (!TAG_NAMES[tag] || permissionBits > 7 || offset + entryBytes > acl.length) return undefined;
    const permissions = [...'rwx'].map((letter, index) => (permissionBits & (4 >> index) ? letter : '-')).join('');
    entries.push(`${TAG_NAMES[tag]}:${hasId ? readField(offset + 4, 4) : ''}:${permissions}`);
    offset += entryBytes;
  }
  return Buffer.from(entries.join(','));
}

/**
 * Normalizes the text in a tar archive. GNU tar writes one entry per line. libarchive writes the three base entries first,
 * and appends the numeric id to a named entry. A name without an id is kept.
 */
export function normalizeTextAcl(text: string): string {
  const entries = [];
  for (const line of text.split(/[,\n]/).filter(Boolean)) {
    const [, type = '', qualifier, permissions, id = qualifier] = TEXT_ENTRY_PATTERN.exec(line) ?? [];
    if (!permissions) return text;
    const rank = 2 * Object.values(TAG_NAMES).indexOf(type) + (id ? 1 : 0);
    entries.push({ rank, text: `${type}:${id}:${permissions}` });
  }
  return entries
    .sort((a, b) => a.rank - b.rank)
    .map((entry) => entry.text)
    .join(',');
}
