import { isUtf8 } from 'node:buffer';
import { encodeBytes, toStorableText } from '@firmstack/model';

export interface Xattr {
  /** The name with its namespace, such as `security.capability`. */
  name: Buffer;
  value: Buffer;
}

/** A number is recorded in decimal, so pass addresses and flags through `toHex`. `undefined` fields are omitted. */
export type HeaderFields = Record<string, string | number | bigint | Buffer | undefined>;

export const toHex = (value: number | bigint) => `0x${value.toString(16)}`;

/** Returns printable UTF-8 as text and any other value as `0x` and hexadecimal. Different values stay different. */
function encodeValue(value: Buffer): string {
  // SELinux labels end in NUL, which `encodeBytes` keeps as `%00`.
  const isText = isUtf8(value) && /^(?!0x)[\P{Cc}\t\n\r]*\0?$/u.test(value.toString());
  return isText ? encodeBytes(value) : `0x${value.toString('hex')}`;
}

export function encodeXattrs(xattrs: Xattr[]): Record<string, string> {
  return Object.fromEntries(xattrs.map(({ name, value }) => [encodeBytes(name), encodeValue(value)]));
}

/** Adds `fields` to `existingHeader`. Nested wrappers share one entry, so a repeated key gets the suffix `#2`, `#3`… */
export function encodeHeader(format: string, fields: HeaderFields, existingHeader?: Record<string, string>) {
  const header = { ...existingHeader };
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const name = toStorableText(`${format}.${field}`);
    let key = name;
    for (let occurrence = 2; Object.hasOwn(header, key); occurrence++) key = `${name}#${occurrence}`;
    header[key] = Buffer.isBuffer(value) ? encodeValue(value) : toStorableText(String(value));
  }
  return Object.keys(header).length > 0 ? header : undefined;
}
