import { FirmstackError, type FunctionRecord, type MatchableFunction } from '@firmstack/model';
import { LineSplitter } from '@firmstack/runtime/line-splitter';

/** Quotes are escaped inside JSON strings, so these byte sequences occur only as object keys. */
const [CODE_KEY, IDENTITY_KEY] = [Buffer.from(',"code":'), Buffer.from(',"identity":')];

/** Parses `functions.ndjson`, with one line in memory at a time. */
export const readInventory = (bytes: AsyncIterable<Buffer>) =>
  readLines(bytes, (line): FunctionRecord => JSON.parse(line.toString()));

/** Yields each record with the byte offset and length of its line, for random access to single functions. */
export const readInventoryWithOffsets = (bytes: AsyncIterable<Buffer>) =>
  readLines(bytes, (line, offset) => {
    const record: FunctionRecord = JSON.parse(line.toString());
    return { record, offset, length: line.length };
  });

/** Yields the records without parsing the fields from `code` up to `identity`, which are most of each line. */
export const readMatchableFunctions = (bytes: AsyncIterable<Buffer>) =>
  readLines(bytes, (line): MatchableFunction => {
    const [codeOffset, identityOffset] = [line.indexOf(CODE_KEY), line.indexOf(IDENTITY_KEY)];
    const hasBothKeys = codeOffset > 0 && identityOffset > codeOffset;
    return JSON.parse(
      hasBothKeys ? line.toString('utf8', 0, codeOffset) + line.toString('utf8', identityOffset) : line.toString(),
    );
  });

async function* readLines<T>(bytes: AsyncIterable<Buffer>, parseLine: (line: Buffer, offset: number) => T) {
  let offset = 0;
  const splitter = new LineSplitter();
  let lineNumber = 0;
  const parseNextLine = (line: Buffer) => {
    lineNumber++;
    try {
      return parseLine(line, offset);
    } catch (cause) {
      throw createInventoryError(lineNumber, 'is not valid JSON', cause);
    }
  };
  for await (const chunk of bytes) {
    for (const line of splitter.splitChunk(chunk)) {
      yield parseNextLine(line);
      offset += line.length + 1;
    }
  }
  if (splitter.remainder.length > 0) throw createInventoryError(lineNumber + 1, 'is truncated');
}

function createInventoryError(lineNumber: number, problem: string, cause?: unknown): FirmstackError {
  const message = `Line ${lineNumber} of the function inventory ${problem}. Analyze the program again.`;
  return new FirmstackError('output_invalid', message, { kind: 'retryable', cause });
}
