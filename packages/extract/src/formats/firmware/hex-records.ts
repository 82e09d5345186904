import type { ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import type { Format } from '../../format.ts';
import { type HeaderFields, toHex } from '../../metadata.ts';
import { MemoryImage } from './memory-image.ts';

/** Matches blank lines and comments. */
const IGNORED_LINE_PATTERN = /^(?:$|[#;]|\/\/)/;
/** Matches whitespace and the padding that DOS and serial transfers add. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: DOS ends a text file with Ctrl-Z
const PADDING_PATTERN = /^[\s\0\x1a]+|[\s\0\x1a]+$/g;
const MAX_LINE_LENGTH = 4096;
const PROBE_BYTES = 2048;
/**
 * Captures the first record after an optional byte order mark and comments. It is matched against Latin-1 text with the
 * NULs removed, so it also matches UTF-16.
 */
const FIRST_RECORD_PATTERN =
  /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:(?:[#;]|\/\/)[^\r\n]*[\r\n]\s*)*([:S][\dA-F]+)/i;

const INTEL_RECORD_TYPES = {
  data: 0,
  endOfFile: 1,
  extendedSegmentAddress: 2,
  startSegmentAddress: 3,
  extendedLinearAddress: 4,
  startLinearAddress: 5,
};
const INTEL_OFFSETS = { address: 1, type: 3, data: 4 };

/** Parses one line. Returns `undefined` if it is not a valid record. */
type RecordParser = (line: string) => 'non-end' | 'end' | undefined;

/** Creates a parser that writes data records to `memoryImage`, and the values of other records to `fields`. */
type RecordParserFactory = (memoryImage: MemoryImage, fields: HeaderFields) => RecordParser;

function createTextDecoder(head: Buffer) {
  return new TextDecoder(head[0] === 0xff ? 'utf-16le' : head[0] === 0xfe ? 'utf-16be' : 'utf-8');
}

function* readLines(source: ByteSource): Generator<string> {
  const decoder = createTextDecoder(source.read(0, 1));
  let partialLine = '';
  for (const chunk of source.readChunks()) {
    const lines = (partialLine + decoder.decode(chunk, { stream: true })).split(/\r\n|\n|\r(?!$)/);
    partialLine = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH);
    yield* lines;
  }
  yield partialLine;
}

/**
 * Returns the bytes of a record, or `undefined` if its hex digits, its byte count (byte 0) or its checksum is invalid.
 * The byte count excludes `uncountedBytes`, and all bytes must sum to `expectedSum` modulo 256.
 */
function decodeRecord(hex: string, uncountedBytes: number, expectedSum: number): Buffer | undefined {
  const bytes = Buffer.from(hex, 'hex');
  const isComplete = bytes.length * 2 === hex.length && bytes.length === (bytes[0] ?? 0) + uncountedBytes;
  return isComplete && bytes.reduce((total, byte) => total + byte, 0) % 256 === expectedSum ? bytes : undefined;
}

function createIntelHexParser(memoryImage: MemoryImage, fields: HeaderFields): RecordParser {
  let baseAddress = 0;
  return (line) => {
    const bytes = line[0] === ':' ? decodeRecord(line.slice(1), 5, 0) : undefined;
    if (!bytes) return undefined;
    const [type, data] = [bytes.readUInt8(INTEL_OFFSETS.type), bytes.subarray(INTEL_OFFSETS.data, -1)];
    if (type === INTEL_RECORD_TYPES.data) {
      memoryImage.write(baseAddress + bytes.readUInt16BE(INTEL_OFFSETS.address), data);
    } else if (type === INTEL_RECORD_TYPES.endOfFile) {
      baseAddress = 0;
    } else if (type === INTEL_RECORD_TYPES.extendedSegmentAddress && data.length === 2) {
      baseAddress = data.readUInt16BE() * 16;
    } else if (type === INTEL_RECORD_TYPES.extendedLinearAddress && data.length === 2) {
      baseAddress = data.readUInt16BE() * 0x10000;
    } else if (type === INTEL_RECORD_TYPES.startSegmentAddress && data.length === 4) {
      fields.entry_point = toHex(16 * data.readUInt16BE() + data.readUInt16BE(2));
    } else if (type === INTEL_RECORD_TYPES.startLinearAddress && data.length === 4) {
      fields.entry_point = toHex(data.readUInt32BE());
    } else {
      return undefined;
    }
    return type === INTEL_RECORD_TYPES.endOfFile ? 'end' : 'non-end';
  };
}

function createSrecParser(memoryImage: MemoryImage, fields: HeaderFields): RecordParser {
  return (line) => {
    const bytes = /^S[0-35-9]/i.test(line) ? decodeRecord(line.slice(2), 1, 0xff) : undefined;
    if (!bytes) return undefined;
    const type = Number(line[1]);
    if (type >= 1 && type <= 3) {
      // S1, S2 and S3 hold data after an address of 2, 3 and 4 bytes.
      if (bytes.length < type + 3) return undefined;
      memoryImage.write(bytes.readUIntBE(1, type + 1), bytes.subarray(type + 2, -1));
    } else if (type === 0) {
      fields.header = bytes.subarray(3, -1);
    } else if (type >= 7) {
      // S7, S8 and S9 hold a start address of 4, 3 and 2 bytes.
      if (bytes.length < 13 - type) return undefined;
      fields.entry_point = toHex(bytes.readUIntBE(1, 11 - type));
    }
    // A file without a start address ends with a record count (S5 or S6).
    return type >= 5 ? 'end' : 'non-end';
  };
}

function defineRecordFormat(
  name: string,
  title: string,
  firstCharacters: string,
  createParser: RecordParserFactory,
): Format {
  // `probe` runs on every file, and this check of the first byte rejects nearly all of them.
  const firstBytes = Buffer.from(`${firstCharacters}#;/ \t\r\n\xef\xfe\xff`, 'latin1');
  return {
    name,
    description: { title, category: 'firmware', supported: 'Each segment, as a file that is named by its address' },
    magics: [],
    probe(_source, head) {
      if (!firstBytes.includes(head.readUInt8(0))) return false;
      const firstRecord = FIRST_RECORD_PATTERN.exec(head.toString('latin1', 0, PROBE_BYTES).replaceAll('\0', ''))?.[1];
      return firstRecord !== undefined && createParser(new MemoryImage(), {})(firstRecord) !== undefined;
    },
    extract: (source, container) => readRecords(name, source, container, createParser),
  };
}

async function readRecords(name: string, source: ByteSource, container: Container, createParser: RecordParserFactory) {
  const memoryImage = new MemoryImage();
  const fields: HeaderFields = {};
  const parseRecord = createParser(memoryImage, fields);
  let lineNumber = 0;
  let hasEndRecord = false;
  let firstInvalidLineNumber: number | undefined;
  let error: ExtractionError | undefined;
  for (const text of readLines(source)) {
    lineNumber++;
    const line = text.slice(0, MAX_LINE_LENGTH).replace(PADDING_PATTERN, '');
    if (IGNORED_LINE_PATTERN.test(line)) continue;
    const recordKind = parseRecord(line);
    // An invalid line makes the file `damaged` only if a valid record follows. Otherwise it is a truncated record or
    // trailing text.
    if (!recordKind) firstInvalidLineNumber ??= lineNumber;
    else if (firstInvalidLineNumber)
      error ??= new ExtractionError(
        'damaged',
        `Line ${firstInvalidLineNumber} is not a valid record, so its bytes are missing.`,
      );
    if (recordKind) hasEndRecord = recordKind === 'end';
  }
  if (!hasEndRecord)
    error ??= new ExtractionError('truncated', 'The file has no end record, so later records may be missing.');
  if (error) container.recordError(error);
  else if (firstInvalidLineNumber)
    container.addWarning(
      'trailing_text',
      `The text from line ${firstInvalidLineNumber} on follows the end record and was not read.`,
    );
  if (memoryImage.hasConflictingWrites)
    container.addWarning(
      'overlapping_records',
      'Several records write different values to one address. The last value is used.',
    );
  const segments = memoryImage.listSegments();
  container.addHeader(name, { ...fields, load_address: segments[0] && toHex(segments[0].address) });
  for (const { address, chunks } of segments) {
    const copiedSegment = await container.tools.copyStreamToScratch(chunks);
    container.addMember(`0x${address.toString(16).padStart(8, '0')}`, {
      type: 'file',
      source: copiedSegment.output,
      error: copiedSegment.error ?? error,
    });
  }
}

export const intelHexFormat = defineRecordFormat('intel-hex', 'Intel HEX', ':', createIntelHexParser);
export const srecFormat = defineRecordFormat('srec', 'Motorola S-records', 'Ss', createSrecParser);
