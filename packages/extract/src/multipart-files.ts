import { MappedSource } from './bytes/mapped-source.ts';
import { EMPTY_SOURCE } from './bytes/source.ts';
import type { Container } from './container.ts';
import { ExtractionError } from './errors.ts';
import type { FormatMatch } from './format-detector.ts';
import type { EntryNode } from './tree.ts';

// Formats that span several files in one directory, and are therefore recognized by name.

/** The files that remain to be extracted, each with its format, or with `scan` if it may have embedded containers. */
export type PendingFiles = Map<EntryNode, FormatMatch | 'scan'>;

const NUMBERED_PART_PATTERN = /^(.+)\.(?:part)?(\d+)$/;

/**
 * Adds `name.joined` beside `name.001`, `name.002`… if all parts but the last have the same size. If the numbers have
 * fewer than three digits, the first part must also start with a known format. This excludes rotated logs and library
 * versions, which are complete files.
 */
export function joinNumberedParts(container: Container, pendingFiles: PendingFiles): void {
  const partsByStem = new Map<string, { number: number; digits: string; node: EntryNode }[]>();
  for (const [name, node] of container.root.children ?? []) {
    const [, stem, digits = ''] = (node.source && NUMBERED_PART_PATTERN.exec(name)) || [];
    if (stem !== undefined) partsByStem.getOrInsert(stem, []).push({ number: Number(digits), digits, node });
  }
  const hasKnownFormat = ({ node }: { node: EntryNode }) => typeof pendingFiles.get(node) === 'object';
  for (const [stem, parts] of partsByStem) {
    parts.sort((a, b) => a.number - b.number);
    const [firstPart, secondPart] = parts;
    if (!firstPart || !secondPart || firstPart.number > 1 || !pendingFiles.has(firstPart.node)) continue;
    if (!hasKnownFormat(firstPart) && firstPart.digits.length < 3) continue;
    const partBytes = firstPart.node.entry.size;
    const hasUniformSize = parts.every(({ node: { entry } }, index) =>
      index < parts.length - 1 ? entry.size === partBytes : entry.size <= partBytes,
    );
    if (!hasUniformSize || parts.every(hasKnownFormat)) continue;
    const missingIndex = parts.findIndex(({ number }, index) => number !== firstPart.number + index);
    const consecutiveParts = missingIndex < 0 ? parts : parts.slice(0, missingIndex);
    for (const { node } of consecutiveParts) pendingFiles.delete(node);
    container.addMember(`${stem}.joined`, {
      type: 'file',
      source: MappedSource.concat(consecutiveParts.map(({ node }) => node.source ?? EMPTY_SOURCE)),
      error:
        missingIndex < 0
          ? undefined
          : new ExtractionError('truncated', `Part ${firstPart.number + missingIndex} is missing.`),
    });
  }
}

const BLOCK_OTA_DATA_PATTERN = /^(.+)\.new\.dat(?:\.\w+)?$/;

/**
 * Marks the data of a block-based Android OTA as unsupported. `name.new.dat` holds only the block ranges that
 * `name.transfer.list` lists. It has no header and starts like a file system, whose files would be read from the wrong
 * offsets.
 */
export function rejectBlockOtaData(directory: EntryNode, pendingFiles: PendingFiles): void {
  for (const [name, node] of directory.children ?? []) {
    const stem = BLOCK_OTA_DATA_PATTERN.exec(name)?.[1];
    if (stem === undefined || node.entry.size === 0 || !directory.children?.has(`${stem}.transfer.list`)) continue;
    pendingFiles.delete(node);
    const message = 'This is the data of a block-based Android OTA, which is not read. Convert it with "sdat2img".';
    node.recordError(new ExtractionError('unsupported', message));
  }
}
