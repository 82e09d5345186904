const TEXT_SAMPLE_BYTES = 4096;

/** Returns true if the first 4096 bytes contain no control characters other than BEL to CR (7 to 13) and ESC (27). */
export const isProbablyText = (bytes: Uint8Array) =>
  bytes.subarray(0, TEXT_SAMPLE_BYTES).every((byte) => byte >= 32 || (byte >= 7 && byte <= 13) || byte === 27);
