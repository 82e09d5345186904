import type { ByteSource } from './bytes/source.ts';
import type { Container } from './container.ts';

export interface Magic {
  offset: number;
  /** At least two bytes. */
  bytes: Buffer;
}

/** Defines a magic at `offset`. If `bytes` is a string, it is encoded as Latin-1, so `\x89` is one byte. */
export function defineMagic(bytes: string | number[], offset = 0): Magic {
  return { offset, bytes: typeof bytes === 'string' ? Buffer.from(bytes, 'latin1') : Buffer.from(bytes) };
}

/** A format's row in the tables of docs/formats.md. The text is Markdown. */
export interface FormatDescription {
  title: string;
  category: 'disk' | 'filesystem' | 'archive' | 'compressor' | 'firmware';
  /** The versions and features that are read. Absent if the format is only recognized. */
  supported?: string;
  /** The versions and features that are not read, and any workaround. */
  unsupported?: string;
}

/** A container format. Each one is listed in `registry.ts` and has a test fixture. */
export interface Format {
  name: string;
  description: FormatDescription;
  /** `probe` is called for a source that matches one of these, or for every source if the list is empty. */
  magics: Magic[];
  /**
   * Whether a scan searches for the magics at every offset of unknown data. The source may then extend beyond the
   * format's end, which `extract` reports with `setEndOffset`. A match without valid content is silently discarded.
   */
  isScannable?: boolean;
  /** Whether `probe` has no false positives, so that a scan reports a match even if nothing can be read from it. */
  hasReliableProbe?: boolean;
  /**
   * Checks the header cheaply. Returns `true` or a variant name, such as `ext4`, on a match. `false` or an input error
   * means no match. `head` is the first `HEAD_BYTES` of `source`, or all of a shorter one.
   */
  probe?(source: ByteSource, head: Buffer): boolean | string;
  /**
   * Adds the members of `source` to `container`. Throws `ExtractionError` for invalid input; `toExtractionError`
   * classifies other exceptions. The members that were added before an exception are kept.
   */
  extract(source: ByteSource, container: Container): void | Promise<void>;
}
