import { KiB, MiB } from '@firmstack/model';
import type { ByteRange, ByteSource } from './bytes/source.ts';
import { toExtractionError } from './errors.ts';
import type { FormatDetector, FormatMatch } from './format-detector.ts';
import { createLimitError, type ExtractionBudget } from './limits.ts';
import { EntryNode } from './tree.ts';

/** The minimum size at which a nested file of unknown format is scanned. */
export const MIN_SCAN_BYTES = 64 * KiB;

/** Each false positive runs a reader, so the scan stops in data that has too many of them. */
const getFalsePositiveLimit = (sizeBytes: number) => 1000 + Math.floor(sizeBytes / MiB);

interface ScanContext {
  detector: FormatDetector;
  budget: ExtractionBudget;
  /** Extracts `source` into `matchNode`, and returns the format's end offset if its reader reports one. */
  extractMatch(matchNode: EntryNode, match: FormatMatch, source: ByteSource): Promise<number | undefined>;
}

/**
 * Attaches the formats found at any offset of `source` to `node`, and returns one range for each. The range of a match
 * whose end is unknown is empty, so its bytes stay unclaimed.
 */
export async function scanSource(node: EntryNode, source: ByteSource, context: ScanContext): Promise<ByteRange[]> {
  const cursor = { offset: 0 };
  const claimedRanges: ByteRange[] = [];
  const falsePositiveLimit = getFalsePositiveLimit(source.size);
  let falsePositiveCount = 0;
  try {
    for (const { offset, ...match } of context.detector.findMatches(node, source, cursor)) {
      const matchNode = new EntryNode('directory', node);
      matchNode.entry.format = match.name;
      const matchSource = source.slice(offset);
      const endOffset = await context.extractMatch(matchNode, match, matchSource);
      if (!isValidScanMatch(matchNode)) {
        if (++falsePositiveCount <= falsePositiveLimit) continue;
        throw createLimitError(`${falsePositiveLimit} false positives in a scan`);
      }
      context.budget.reserveEntry(matchNode.pathDepth);
      // Matches are numbered by format instead of named by offset, so that their paths are stable across releases.
      node.attachChild(node.createNumberedName(match.name), matchNode);
      const size = endOffset ?? (matchNode.entry.status === 'truncated' ? matchSource.size : 0);
      claimedRanges.push({ start: offset, size });
      cursor.offset = offset + (size || 1);
    }
  } catch (error) {
    node.recordError(toExtractionError(error));
  }
  return claimedRanges;
}

/**
 * Returns false for a false positive. Random bytes can parse or decompress, so a match with an input error must also
 * have valid content.
 */
function isValidScanMatch(matchNode: EntryNode): boolean {
  if (matchNode.warnings?.some(({ code }) => code === 'limit_exceeded')) return true;
  const descendants = [...matchNode.listDescendants()];
  if ([matchNode, ...descendants].some(({ hasReliableMatch, errorStacks }) => hasReliableMatch || errorStacks))
    return true;
  if (descendants.length > 1 && !matchNode.warnings && descendants.every(({ warnings }) => !warnings)) return true;
  // A false positive also has unclaimed bytes after its header, so those do not count as content.
  return descendants.some(
    ({ entry, isUnclaimed }) => !isUnclaimed && entry.size >= (entry.status === 'ok' ? 1 : MIN_SCAN_BYTES),
  );
}
