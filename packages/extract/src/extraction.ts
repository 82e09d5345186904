import { closeSync, openSync } from 'node:fs';
import { detectMedia } from '@firmstack/media/detect';
import { type Content, KiB } from '@firmstack/model';
import { hasData } from './bytes/blank-ranges.ts';
import { FileSource } from './bytes/file-source.ts';
import type { ByteRange, ByteSource } from './bytes/source.ts';
import { excludeHoles } from './bytes/sparse-file-source.ts';
import { Container, type ContainerHost, type InnerSource, type NonMemberSource } from './container.ts';
import { ContentIndex } from './content-index.ts';
import { ExtractionError, toExtractionError, tryDetect } from './errors.ts';
import { FormatDetector, type FormatMatch, HEAD_BYTES } from './format-detector.ts';
import { isKernelElf } from './formats/firmware/kernel-elf.ts';
import { createLimitError, ExtractionBudget, type ExtractionLimits, getDefaultLimits } from './limits.ts';
import { joinNumberedParts, type PendingFiles, rejectBlockOtaData } from './multipart-files.ts';
import { detectProgram } from './program-detection.ts';
import { ReaderTools } from './reader-tools.ts';
import { FORMATS } from './registry.ts';
import { MIN_SCAN_BYTES, scanSource } from './scan.ts';
import { ScratchSpace } from './scratch-space.ts';
import { EntryNode, listTree, type TreeListing } from './tree.ts';
import { addUnclaimedRanges } from './unclaimed-ranges.ts';

export interface ExtractRequest {
  file: string;
  size: number;
  blake3: string;
  /** The directory for bytes that are not in `file`. The caller deletes it after it has stored the contents. */
  scratchDir: string;
  /** The maximum disk usage of `scratchDir`. */
  limitBytes: number;
  cpuCount: number;
  luksKeys: Buffer[];
  limits?: Partial<ExtractionLimits>;
  /** `done` is the number of bytes hashed or decompressed so far. */
  onProgress?: (progress: { done: number }) => void;
  /** Receives batches of contents that are small or not containers, during the extraction. The result repeats them. */
  onLeaves?: (contents: Content[]) => void;
  /** Called for each large nested container. If it returns true, the container is skipped and reported as reused. */
  isAlreadyExtracted?: (blake3: string) => Promise<boolean>;
}

export interface ExtractionResult extends TreeListing {
  contents: Content[];
}

const MIN_REUSE_BYTES = 256 * KiB;

const detector = new FormatDetector(FORMATS);

/** One element for each layer that encloses a source: the hash of a file, or `undefined` for a wrapper or a volume. */
type AncestorHashes = (string | undefined)[];

/** Extracts an upload in this process. Services use `Extractor`, which calls this in a sandboxed child process. */
export async function extractInProcess(request: ExtractRequest): Promise<ExtractionResult> {
  const fd = openSync(request.file, 'r');
  const scratch = new ScratchSpace(request.scratchDir, request.limitBytes);
  try {
    return await new Extraction(request, scratch).extractUpload(new FileSource(request.file, fd, request.size));
  } finally {
    scratch.close();
    closeSync(fd);
  }
}

/** The recursive extraction of one upload. A reader adds all members of a container before any of them is extracted. */
class Extraction implements ContainerHost {
  readonly budget: ExtractionBudget;
  readonly luksKeys: Buffer[];
  readonly #request: ExtractRequest;
  readonly #scratch: ScratchSpace;
  readonly #contentIndex: ContentIndex;
  readonly #pendingFiles: PendingFiles = new Map();
  /** The nodes that get a warning if no known format is found in them: the upload, volumes and their payloads. */
  readonly #nodesExpectingFormat = new Set<EntryNode>();

  constructor(request: ExtractRequest, scratch: ScratchSpace) {
    this.#request = request;
    this.#scratch = scratch;
    this.budget = new ExtractionBudget({ ...getDefaultLimits(request.size), ...request.limits }, request.onProgress);
    this.luksKeys = request.luksKeys;
    this.#contentIndex = new ContentIndex(request.file, scratch, this.budget, request.onLeaves);
  }

  async extractUpload(file: FileSource): Promise<ExtractionResult> {
    const { blake3 } = this.#request;
    const source = excludeHoles(file);
    const root = new EntryNode('file');
    this.#contentIndex.addHashedSource(blake3, file);
    this.#classifyFile(root, blake3, source, source.read(0, HEAD_BYTES));
    this.#expectKnownFormat(root);
    await this.#extractFile(root, []);
    const listing = listTree(root);
    return { ...listing, contents: [...this.#contentIndex.listContents(listing.entries)] };
  }

  setContent(node: EntryNode, input: ByteSource): void {
    const { blake3, source, head } = this.#contentIndex.addSource(input);
    this.#classifyFile(node, blake3, source, head.subarray(0, HEAD_BYTES));
    if (source.size < MIN_SCAN_BYTES || !this.#pendingFiles.has(node)) this.#contentIndex.addLeaf(blake3, source);
  }

  shareContent(node: EntryNode, targetNode: EntryNode): void {
    const { size, blake3, program, media, status } = targetNode.entry;
    Object.assign(node.entry, { size, blake3 }, program && { program }, media && { media });
    node.source = targetNode.source;
    if (status !== 'ok') node.recordError(new ExtractionError(status, 'The target of this hard link is incomplete.'));
    const matchOrScan = this.#pendingFiles.get(targetNode);
    if (matchOrScan) this.#pendingFiles.set(node, matchOrScan);
  }

  #classifyFile(node: EntryNode, blake3: string, source: ByteSource, head: Buffer): void {
    const { entry } = node;
    node.source = source;
    entry.size = source.size;
    entry.blake3 = blake3;
    const program = tryDetect(node, () => detectProgram(source, head));
    if (program) entry.program = program;
    const match = detector.detectFormatAtStart(node, source, head);
    const media = match || program ? undefined : tryDetect(node, () => detectMedia(head));
    if (media) entry.media = media;
    if (node.isUnclaimed) return;
    // Text has no NUL. An ELF file that is not a program is debug data or a core dump.
    const isUnknownBinary = () => !program && !media && head.includes(0) && head.toString('latin1', 0, 4) !== '\x7fELF';
    if (match) this.#pendingFiles.set(node, match);
    else if (source.size >= MIN_SCAN_BYTES && (isUnknownBinary() || isKernelElf(head))) {
      this.#pendingFiles.set(node, 'scan');
    }
  }

  /** Schedules a scan of an unidentified file, even if it is small or text, and a warning if nothing is found. */
  #expectKnownFormat(node: EntryNode): void {
    this.#nodesExpectingFormat.add(node);
    const { program, media, size } = node.entry;
    if (size > 0 && !program && !media && !this.#pendingFiles.has(node)) this.#pendingFiles.set(node, 'scan');
  }

  async #extractFile(node: EntryNode, outerAncestorHashes: AncestorHashes): Promise<void> {
    const { source, entry } = node;
    const matchOrScan = this.#pendingFiles.get(node);
    if (!matchOrScan || !source || !entry.blake3) return;
    this.#pendingFiles.delete(node);
    if (outerAncestorHashes.includes(entry.blake3)) {
      const message = 'This file is identical to a container that encloses it, and is not extracted again.';
      return node.recordError(new ExtractionError('unsupported', message, 'cycle'));
    }
    const ancestorHashes = [...outerAncestorHashes, entry.blake3];
    if (matchOrScan === 'scan') {
      const claimedRanges = await this.#scanSource(node, source, ancestorHashes);
      if (claimedRanges.length > 0) {
        await catchInputErrors(node, () => addUnclaimedRanges(this.#createContainer(node), source, claimedRanges));
      } else if (this.#nodesExpectingFormat.has(node)) {
        node.addWarning('unrecognised', 'No known format was found in this file. Its bytes are stored unchanged.');
      }
    } else {
      entry.format = matchOrScan.name;
      // Reuse replaces the entry's header, so an entry with header fields from its enclosing container is not reusable.
      if (source.size >= MIN_REUSE_BYTES && entry.status === 'ok' && !entry.header) {
        const isReused = outerAncestorHashes.length > 0 && (await this.#request.isAlreadyExtracted?.(entry.blake3));
        node.reuseState = isReused ? 'reused' : 'reusable';
        if (isReused) return;
      }
      await this.#runReader(node, matchOrScan, source, ancestorHashes, false);
    }
    await this.#extractMembers(node, ancestorHashes);
  }

  /** Runs a format's reader, and then the readers of its inner sources. Returns the format's end offset, if known. */
  async #runReader(
    node: EntryNode,
    match: FormatMatch,
    source: ByteSource,
    ancestorHashes: AncestorHashes,
    isScanMatch: boolean,
  ) {
    const container = this.#createContainer(node, isScanMatch);
    if (match.format.hasReliableProbe) node.hasReliableMatch = true;
    await catchInputErrors(node, async () => {
      const { maxNestingDepth } = this.budget.limits;
      if (ancestorHashes.length > maxNestingDepth) throw createLimitError(`${maxNestingDepth} nested containers`);
      await match.format.extract(source, container);
    });
    container.tools.removeTemporaryFiles();
    const { endOffset } = container;
    if (!isScanMatch && endOffset !== undefined && endOffset < source.size)
      container.addNonMemberRange('trailer', source, endOffset);
    for (const innerSource of container.innerSources)
      await this.#readAndValidateInnerSource(innerSource, [...ancestorHashes, undefined]);
    return endOffset;
  }

  async #readAndValidateInnerSource(innerSource: InnerSource, ancestorHashes: AncestorHashes): Promise<void> {
    const { node } = innerSource;
    const validate = innerSource.kind === 'wrapped' ? innerSource.validate : undefined;
    const rollBack = validate && node.createRollback();
    await catchInputErrors(node, () => this.#readInnerSource(innerSource, ancestorHashes));
    const rejection = validate?.();
    if (!rejection) return;
    rollBack?.();
    node.recordError(rejection.error);
    const source = rejection.fallback;
    if (source)
      await catchInputErrors(node, () => this.#readInnerSource({ kind: 'wrapped', node, source }, ancestorHashes));
  }

  async #readInnerSource(innerSource: InnerSource, ancestorHashes: AncestorHashes): Promise<void> {
    const { node, source } = innerSource;
    if (innerSource.kind === 'nonMember') return this.#readNonMemberRange(innerSource, ancestorHashes);
    if (innerSource.kind === 'volume') this.#nodesExpectingFormat.add(node);
    const head = source.read(0, HEAD_BYTES);
    const match = detector.detectFormatAtStart(node, source, head);
    // A kernel can be both a program and a container. It is added as a file, because only a file entry has `program`.
    if (match && !tryDetect(node, () => detectProgram(source, head))) {
      node.entry.format ??= match.name;
      await this.#runReader(node, match, source, ancestorHashes, false);
    } else if (innerSource.kind === 'continuation') {
      await this.#readNonMemberRange(innerSource, ancestorHashes);
    } else if (innerSource.kind === 'wrapped') {
      if (source.size === 0 && node.entry.status !== 'ok') return;
      const contentNode = this.#addContentFile(node, source);
      // Unknown binary data in a volume or an uploaded wrapper gets a warning. Compressed text does not.
      if (this.#nodesExpectingFormat.has(node) && head.includes(0)) this.#expectKnownFormat(contentNode);
    } else if (hasData(source)) {
      this.#expectKnownFormat(this.#addContentFile(node, source));
    }
  }

  /** Adds the payload of a wrapper or a volume as the file `content`, which inherits the status of `node`. */
  #addContentFile(node: EntryNode, source: ByteSource): EntryNode {
    const { status } = node.entry;
    const error =
      status === 'ok'
        ? undefined
        : new ExtractionError(status, 'The enclosing container could not be read completely.');
    return this.#createContainer(node).addMember('content', { type: 'file', source, error });
  }

  async #readNonMemberRange(
    { node, name, source, offset, shouldScan }: NonMemberSource,
    ancestorHashes: AncestorHashes,
  ): Promise<void> {
    if (!hasData(source, offset)) return;
    const rangeNode = this.#createContainer(node).addMember(name, { type: 'directory' });
    const claimedRanges = shouldScan ? await this.#scanSource(rangeNode, source, ancestorHashes) : [];
    addUnclaimedRanges(this.#createContainer(rangeNode), source, claimedRanges, offset);
  }

  /** Extracts the pending files below `node`. */
  async #extractMembers(node: EntryNode, ancestorHashes: AncestorHashes): Promise<void> {
    if (!node.children) return;
    rejectBlockOtaData(node, this.#pendingFiles);
    await catchInputErrors(node, () => joinNumberedParts(this.#createContainer(node), this.#pendingFiles));
    for (const child of node.children.values()) {
      if (child.entry.type === 'directory') await this.#extractMembers(child, ancestorHashes);
      else if (this.#pendingFiles.has(child)) await this.#extractFile(child, ancestorHashes);
    }
  }

  #scanSource(node: EntryNode, source: ByteSource, ancestorHashes: AncestorHashes): Promise<ByteRange[]> {
    return scanSource(node, source, {
      detector,
      budget: this.budget,
      extractMatch: (matchNode, match, matchSource) =>
        this.#runReader(matchNode, match, matchSource, ancestorHashes, true),
    });
  }

  #createContainer(node: EntryNode, isScanMatch = false): Container {
    return new Container(node, this, new ReaderTools(this.#scratch, this.budget, this.#request.cpuCount), isScanMatch);
  }
}

/** Runs `action`, and records an error of the input or of a reader on `node`. Host errors propagate. */
async function catchInputErrors(node: EntryNode, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    node.recordError(toExtractionError(error));
  }
}
