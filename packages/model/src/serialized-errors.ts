import { type ErrorKind, FirmstackError, type Problem, toFirmstackError } from './errors.ts';

/** An error as it passes between threads and processes. */
export type SerializedError = Problem & { kind: ErrorKind };

export function serializeError(thrown: unknown): SerializedError {
  const { code, message, kind } = toFirmstackError(thrown);
  return { code, message, kind };
}

export const deserializeError = ({ code, message, kind }: SerializedError) =>
  new FirmstackError(code, message, { kind });
