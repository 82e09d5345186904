import { ExtractionError } from '../../../errors.ts';

/** The records of a pax extended header, decoded as Latin-1 to preserve the bytes of names. */
export type PaxRecords = Map<string, string>;

/** Parses the `length key=value\n` records in `body` and adds them to `records`. */
export function parsePaxRecords(body: Buffer, records: PaxRecords): void {
  const text = body.toString('latin1');
  for (let offset = 0; offset < text.length && text[offset] !== '\0';) {
    const spaceIndex = text.indexOf(' ', offset);
    const equalsIndex = text.indexOf('=', spaceIndex);
    const recordEnd = offset + parseDecimal(text.slice(offset, spaceIndex));
    if (spaceIndex < 0 || equalsIndex < 0 || recordEnd <= equalsIndex) {
      throw new ExtractionError('damaged', `The record at byte ${offset} of a pax header is malformed.`);
    }
    const [key, value] = [text.slice(spaceIndex + 1, equalsIndex), text.slice(equalsIndex + 1, recordEnd - 1)];
    // GNU sparse format 0.0 repeats these two keys. Their values, in order, are the map of format 0.1.
    if (key === 'GNU.sparse.offset' || key === 'GNU.sparse.numbytes') {
      records.set('GNU.sparse.map', `${records.get('GNU.sparse.map') ?? ''}${value},`);
    } else {
      records.set(key, value);
    }
    offset = recordEnd;
  }
}

export function parseDecimal(text: string | undefined): number {
  if (!/^\d+$/.test(text ?? ''))
    throw new ExtractionError(
      'damaged',
      `The value "${text?.slice(0, 32) ?? ''}" in a pax header or sparse map is not a decimal number.`,
    );
  return Number(text);
}
