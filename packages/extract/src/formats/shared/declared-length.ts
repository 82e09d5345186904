import type { ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { createTruncationError } from '../../errors.ts';

/**
 * Ends `container` at the length that its header declares. If `source` is shorter, marks the container `truncated` and
 * returns false.
 */
export function setDeclaredLength(source: ByteSource, container: Container, sizeBytes: number): boolean {
  container.setEndOffset(Math.min(sizeBytes, source.size));
  if (source.size >= sizeBytes) return true;
  container.recordError(createTruncationError(source.size, sizeBytes));
  return false;
}
