import { KiB } from '@firmstack/model';
import { isBlank, listOccupiedChunkOffsets } from './bytes/blank-ranges.ts';
import { type ByteSource, CHUNK_BYTES } from './bytes/source.ts';
import { tryDetect } from './errors.ts';
import type { Format } from './format.ts';
import { MagicSearch, matchesMagic } from './magic-search.ts';
import type { EntryNode } from './tree.ts';

/** The length of the `head` that probes receive. Some superblocks start at 64 KiB. */
export const HEAD_BYTES = 64 * KiB + 512;

export interface FormatMatch {
  format: Format;
  /** The name of the format, or of its variant. */
  name: string;
}

function probeFormat(node: EntryNode, format: Format, source: ByteSource, head: Buffer): FormatMatch | undefined {
  const result = tryDetect(node, () => format.probe?.(source, head) ?? true);
  return result ? { format, name: result === true ? format.name : result } : undefined;
}

/** Detects formats by content, at the start of a source or at any offset. Internal errors are recorded on `node`. */
export class FormatDetector {
  readonly #formats: Format[];
  readonly #magicSearch: MagicSearch;

  constructor(formats: Format[]) {
    this.#formats = formats;
    this.#magicSearch = new MagicSearch(formats.filter(({ isScannable }) => isScannable));
  }

  /** Returns the first format, in the order of the registry, that matches the start of `source`. */
  detectFormatAtStart(node: EntryNode, source: ByteSource, head: Buffer): FormatMatch | undefined {
    if (head.length === 0) return undefined;
    for (const format of this.#formats) {
      const { magics } = format;
      if (magics.length > 0 && !magics.some(({ offset, bytes }) => matchesMagic(head, offset, bytes))) continue;
      const match = probeFormat(node, format, source, head);
      if (match) return match;
    }
    return undefined;
  }

  /** Yields each match at or after `cursor.offset`, which the caller may advance between matches. */
  *findMatches(
    node: EntryNode,
    source: ByteSource,
    cursor: { offset: number },
  ): Generator<FormatMatch & { offset: number }> {
    const buffer = Buffer.allocUnsafe(Math.min(source.size, CHUNK_BYTES + HEAD_BYTES));
    for (const chunkStart of listOccupiedChunkOffsets(source)) {
      if (chunkStart + CHUNK_BYTES <= cursor.offset) continue;
      const chunk = buffer.subarray(0, Math.min(buffer.length, source.size - chunkStart));
      source.readInto(chunk, chunkStart);
      if (isBlank(chunk.subarray(0, CHUNK_BYTES)) && isBlank(chunk.subarray(CHUNK_BYTES - 1))) continue;
      for (const { format, start } of this.#magicSearch.findCandidates(chunk, CHUNK_BYTES)) {
        const offset = chunkStart + start;
        if (offset < cursor.offset) continue;
        const matchSource = source.slice(offset);
        const head = start < 0 ? matchSource.read(0, HEAD_BYTES) : chunk.subarray(start, start + HEAD_BYTES);
        const match = probeFormat(node, format, matchSource, head);
        if (match) yield { ...match, offset };
      }
    }
  }
}
