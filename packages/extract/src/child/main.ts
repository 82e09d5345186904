// The entry point of the parser process, which extracts one upload at a time.

import { connectToParent, type RpcConnection } from '@firmstack/runtime/rpc';
import { type ExtractionResult, extractInProcess } from '../extraction.ts';
import { PARENT_METHODS, PARSER_METHODS, type ParserRequest } from './protocol.ts';

const ROWS_PER_PART = 4096;

async function sendResult({
  entries,
  contents,
  warnings,
  containers,
  internalErrors,
}: ExtractionResult): Promise<void> {
  // There are never more contents or containers than entries.
  const rowCount = Math.max(entries.length, warnings.length, internalErrors.length);
  for (let firstRowIndex = 0; firstRowIndex < rowCount; firstRowIndex += ROWS_PER_PART) {
    const sliceRows = <Row>(rows: Row[]) => rows.slice(firstRowIndex, firstRowIndex + ROWS_PER_PART);
    await connection.notify('addResultPart', {
      entries: sliceRows(entries),
      contents: sliceRows(contents),
      warnings: sliceRows(warnings),
      containers: sliceRows(containers),
      internalErrors: sliceRows(internalErrors),
    });
  }
}

async function handleExtractRequest({ luksKeysBase64, isReuseEnabled, ...request }: ParserRequest) {
  const result = await extractInProcess({
    ...request,
    luksKeys: luksKeysBase64.map((key) => Buffer.from(key, 'base64')),
    // A write to a pipe that is not full is synchronous, so these notifications are delivered even while a reader
    // blocks the event loop.
    onProgress: (progress) => void connection.notify('reportProgress', progress),
    onLeaves: (contents) => void connection.notify('addLeaves', contents),
    isAlreadyExtracted: isReuseEnabled ? (blake3) => connection.call('isAlreadyExtracted', { blake3 }) : undefined,
  });
  await sendResult(result);
}

const connection: RpcConnection<typeof PARSER_METHODS, typeof PARENT_METHODS> = connectToParent({
  local: PARSER_METHODS,
  handlers: { ping() {}, extract: handleExtractRequest },
  remote: PARENT_METHODS,
});
