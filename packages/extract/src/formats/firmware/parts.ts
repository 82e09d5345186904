import type { ByteRange, ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import type { ExtractionError } from '../../errors.ts';

/** Adds a range of a firmware image as a file, unless it is empty, and returns the range. */
export function addPart(
  container: Container,
  name: string,
  source: ByteSource,
  offset: number,
  size: number,
  error?: ExtractionError,
): ByteRange {
  if (size > 0) container.addMember(name, { type: 'file', source: source.slice(offset, size), size, error });
  return { start: offset, size: Math.max(0, size) };
}
