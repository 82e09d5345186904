import { formatSize, GiB } from '@firmstack/model';
import { ExtractionError } from './errors.ts';

export interface ExtractionLimits {
  /** The maximum nesting depth of an entry. A format that adds no path component, such as gzip, also counts. */
  maxNestingDepth: number;
  /** The number of components in a path. */
  maxPathDepth: number;
  maxEntryCount: number;
  /** The total of decompressed and hashed bytes. Holes count, because hashing them takes time. */
  maxExpandedBytes: number;
}

export function getDefaultLimits(uploadBytes: number): ExtractionLimits {
  return {
    maxNestingDepth: 32,
    maxPathDepth: 256,
    maxEntryCount: 2_000_000,
    maxExpandedBytes: 256 * GiB + 4 * uploadBytes,
  };
}

/** `limit` is a value with its unit, such as `256 directory levels`. */
export function createLimitError(limit: string): ExtractionError {
  return new ExtractionError('unsupported', `Extraction stopped at the limit of ${limit}.`, 'limit_exceeded');
}

const PROGRESS_INTERVAL_MS = 200;

/** Enforces the limits of one extraction and reports its progress. */
export class ExtractionBudget {
  readonly limits: ExtractionLimits;
  readonly #onProgress: ((progress: { done: number }) => void) | undefined;
  #entryCount = 0;
  #expandedBytes = 0;
  #processedBytes = 0;
  #lastReportTimeMs = performance.now();

  constructor(limits: ExtractionLimits, onProgress?: (progress: { done: number }) => void) {
    this.limits = limits;
    this.#onProgress = onProgress;
  }

  addProgress(sizeBytes: number): void {
    this.#processedBytes += sizeBytes;
    if (performance.now() - this.#lastReportTimeMs < PROGRESS_INTERVAL_MS) return;
    this.#lastReportTimeMs = performance.now();
    this.#onProgress?.({ done: this.#processedBytes });
  }

  reserveEntry(pathDepth: number): void {
    const { maxPathDepth, maxEntryCount } = this.limits;
    if (pathDepth > maxPathDepth) throw createLimitError(`${maxPathDepth} directory levels`);
    if (++this.#entryCount > maxEntryCount) throw createLimitError(`${maxEntryCount} entries`);
  }

  /**
   * Throws if `sizeBytes` would exceed `maxExpandedBytes`. A rejected size is not counted, so the files after an
   * oversized one are still extracted.
   */
  reserveExpandedBytes(sizeBytes: number): void {
    if (this.#expandedBytes + sizeBytes > this.limits.maxExpandedBytes) {
      throw createLimitError(`${formatSize(this.limits.maxExpandedBytes)} of expanded data`);
    }
    this.#expandedBytes += sizeBytes;
  }
}
