import { type ErrorCode, FirmstackError, formatSize, getErrorCode, getErrorMessage } from '@firmstack/model';

/** The exit code that `-XX:+ExitOnOutOfMemoryError` uses. */
const OUT_OF_MEMORY_EXIT_CODE = 3;

/** Formats the message for each code of the adapter's `RecoverableException`, given the exception's detail. */
const RECOVERABLE_ERROR_FORMATTERS: Partial<Record<ErrorCode, (detail: string) => string>> = {
  unloadable: (detail) =>
    `Ghidra cannot load this file as an ELF, PE or Mach-O program (${detail}). For a raw image, specify its language and base address.`,
  unknown_language: (detail) => `Ghidra has no language "${detail}". Specify a language ID such as ARM:LE:32:Cortex.`,
  bad_base_address: (detail) =>
    `The image does not fit at "${detail}" in this language's address space. Specify its base address in hex.`,
  bad_segment_address: (detail) =>
    `The records at 0x${detail} are outside this language's address space. Check the language, or choose one decoded segment.`,
};

/** Returns true if the JVM can be reused after `error`. */
export function isRecoverableError(error: unknown): boolean {
  return error instanceof FirmstackError && Object.hasOwn(RECOVERABLE_ERROR_FORMATTERS, error.code);
}

/** Converts an error response of the adapter, whose message contains only a detail, to an error for the user. */
export function createAdapterError(errorResponse: unknown): FirmstackError {
  const [code, detail] = [getErrorCode(errorResponse) as ErrorCode, getErrorMessage(errorResponse)];
  if (detail.includes('No space left on device')) {
    const message = "The disk that contains Ghidra's scratch directory is full. Free some space and retry.";
    return new FirmstackError('disk_full', message, { kind: 'retryable' });
  }
  const formatMessage = RECOVERABLE_ERROR_FORMATTERS[code];
  if (formatMessage) return new FirmstackError(code, formatMessage(detail));
  return new FirmstackError('ghidra_failed', `Ghidra failed: ${detail}`);
}

export function createJvmExitError(
  exitCode: number | undefined,
  logTail: string,
  maxHeapBytes: number,
): FirmstackError {
  if (exitCode === OUT_OF_MEMORY_EXIT_CODE) {
    const message = `Ghidra ran out of memory with a heap of ${formatSize(maxHeapBytes)}. Raise max_heap and retry.`;
    return new FirmstackError('out_of_memory', message);
  }
  const exitDescription = exitCode === undefined ? 'was killed' : `exited with code ${exitCode}`;
  const message = `Ghidra ${exitDescription}. If the host ran out of memory, lower max_heap or analysis_workers. Its last output:\n${logTail}`;
  return new FirmstackError('ghidra_died', message.trim(), { kind: 'retryable' });
}

export function createAnalysisTimeoutError(timeoutMs: number): FirmstackError {
  const message = `Auto-analysis timed out after ${timeoutMs / 1000} s, so nothing was exported. Raise analysis_timeout and retry.`;
  return new FirmstackError('analysis_timeout', message);
}

export function createCancelledError(cause?: unknown): FirmstackError {
  return new FirmstackError('cancelled', 'The analysis was stopped.', { kind: 'cancelled', cause });
}

export function createSelfTestError(detail: string): FirmstackError {
  const message = `Ghidra's native decompiler or demangler does not work on this host (${detail}). Check that scratch_dir is not mounted noexec and, on Arm, that qemu-user is installed.`;
  return new FirmstackError('ghidra_self_test_failed', message);
}

export function createInvalidOutputError(detail: string, cause?: unknown): FirmstackError {
  const message = `Ghidra's output failed verification: ${detail}. Retry to analyze the program again.`;
  return new FirmstackError('output_invalid', message, { kind: 'retryable', cause });
}
