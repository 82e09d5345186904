const LINE_FEED = 0x0a;

/** Splits a byte stream at line feeds. `node:readline` also splits at U+2028 and U+2029, which JSON does not escape. */
export class LineSplitter {
  #partialLineChunks: Buffer[] = [];

  /** The bytes after the last line feed. */
  get remainder(): Buffer {
    return Buffer.concat(this.#partialLineChunks);
  }

  /** Yields each line that `chunk` completes, without its line feed. The caller must not overwrite `chunk` later. */
  *splitChunk(chunk: Buffer): Generator<Buffer> {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      const lineTail = chunk.subarray(start, end);
      yield this.#partialLineChunks.length > 0
        ? Buffer.concat([...this.#partialLineChunks.splice(0), lineTail])
        : lineTail;
      start = end + 1;
    }
    if (start < chunk.length) this.#partialLineChunks.push(chunk.subarray(start));
  }
}
