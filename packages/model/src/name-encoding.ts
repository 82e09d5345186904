import { isUtf8 } from 'node:buffer';

/** Matches a `%` that looks like an escape sequence. Others are not escaped, so that ordinary names are unchanged. */
const AMBIGUOUS_PERCENT_PATTERN = /%(?=[89A-F][0-9A-F]|00|25|2E|2F)/g;

const escapeByte = (byte: number) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
const escapeText = (text: string) => text.replace(AMBIGUOUS_PERCENT_PATTERN, '%25').replaceAll('\0', '%00');

/**
 * Encodes bytes as text that is valid in Postgres and JSON. NUL and invalid UTF-8 bytes become `%XX`. The encoding is
 * injective.
 */
export function encodeBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return escapeText(bytes.toString());
  let text = '';
  let validRunStart = 0;
  for (let offset = 0; offset < bytes.length;) {
    const sequenceLength = [1, 2, 3, 4].find((candidate) => isUtf8(bytes.subarray(offset, offset + candidate)));
    if (sequenceLength === undefined) {
      text += escapeText(bytes.toString('utf8', validRunStart, offset)) + escapeByte(bytes.readUInt8(offset));
      validRunStart = offset + 1;
    }
    offset += sequenceLength ?? 1;
  }
  return text + escapeText(bytes.toString('utf8', validRunStart));
}

/** Encodes one component of an entry's path. The result never contains `/` and is never `.` or `..`. */
export function encodeName(name: Buffer): string {
  const text = encodeBytes(name).replaceAll('/', '%2F');
  return text === '.' || text === '..' ? text.replaceAll('.', '%2E') : text;
}
