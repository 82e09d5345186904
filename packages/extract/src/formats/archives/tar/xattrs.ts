import type { Xattr } from '../../../metadata.ts';
import { normalizeTextAcl } from '../../shared/posix-acl.ts';
import { ACL_NAMES, createXattr } from '../../shared/xattrs.ts';
import type { PaxRecords } from './pax.ts';

const XATTR_KEY_PATTERN = /^(SCHILY|LIBARCHIVE)\.xattr\.(.+)$/s;
/** An access ACL of only these entries is equivalent to the mode, and Linux stores no attribute for it. */
const MINIMAL_ACL_PATTERN = /^user::...,group::...,other::...$/;

/** Returns the extended attributes in a member's pax records, whose keys and values are Latin-1. */
export function parsePaxXattrs(paxRecords: PaxRecords): Xattr[] {
  const valuesByName = new Map<string, Buffer>();
  const setTextValue = (name: string, text: string | undefined) =>
    text && valuesByName.set(name, Buffer.from(text, 'latin1'));
  const accessAcl = normalizeTextAcl(paxRecords.get('SCHILY.acl.access') ?? '');
  if (!MINIMAL_ACL_PATTERN.test(accessAcl)) setTextValue(ACL_NAMES.access, accessAcl);
  setTextValue(ACL_NAMES.default, normalizeTextAcl(paxRecords.get('SCHILY.acl.default') ?? ''));
  setTextValue('system.nfs4_acl', paxRecords.get('SCHILY.acl.ace'));
  setTextValue('security.selinux', paxRecords.get('RHT.security.selinux'));
  // The xattr records take precedence: a binary ACL has numeric ids where the text may have only names.
  for (const [key, value] of paxRecords) {
    const [, vendor, encodedName] = XATTR_KEY_PATTERN.exec(key) ?? [];
    if (!encodedName) continue;
    valuesByName.set(decodeName(encodedName), Buffer.from(value, vendor === 'LIBARCHIVE' ? 'base64' : 'latin1'));
  }
  return [...valuesByName].map(([name, value]) => createXattr(name, value));
}

/** GNU tar percent-encodes `%` and `=`. libarchive also encodes spaces and non-ASCII bytes, in both vendors' keys. */
function decodeName(name: string): string {
  return name.replace(/%([\dA-F]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}
