import { KiB, MiB } from '@firmstack/model';
import { isAllZeros } from '@firmstack/runtime/zeros';
import { MappedSource } from '../../../bytes/mapped-source.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import { createTruncatedDirectoryError } from '../../shared/reader-errors.ts';

/** Large enough for an entire FAT12 table, whose 12-bit entries could otherwise cross a page boundary. */
const PAGE_BYTES = 16 * KiB;
const MAX_DIRECTORY_BYTES = 256 * MiB;
export const DIRECTORY_ENTRY_BYTES = 32;
const FIRST_CLUSTER = 2;
/** The highest 8 values of an entry mark the end of a chain. */
const END_OF_CHAIN_VALUE_COUNT = 8;

export interface Geometry {
  tableOffset: number;
  /** FAT32 uses 28 bits of each entry, and exFAT all 32. */
  entryBits: 12 | 16 | 28 | 32;
  dataOffset: number;
  clusterBytes: number;
  clusterCount: number;
}

export interface ClusterChain {
  source: MappedSource;
  error?: ExtractionError;
}

/** The file allocation table of FAT and exFAT. */
export class AllocationTable {
  readonly #volume: ByteSource;
  readonly #geometry: Geometry;
  #cachedPage: { offset: number; bytes: Buffer } | undefined;

  constructor(volume: ByteSource, geometry: Geometry) {
    this.#volume = volume;
    this.#geometry = geometry;
  }

  /** Maps the first `size` bytes of a cluster chain, or the entire chain for a directory without a declared size. */
  mapChain(firstCluster: number, size?: number): ClusterChain {
    const { clusterBytes, entryBits } = this.#geometry;
    const source = new MappedSource(size ?? MAX_DIRECTORY_BYTES);
    if (size === 0) return { source };
    const fragmentStartClusters = new Set<number>();
    let mappedBytes = 0;
    try {
      // Follow the chain beyond `size`, because a cycle that repeats clusters within `size` may be detected only later.
      for (
        let cluster = firstCluster, previousCluster = 0;
        cluster < 2 ** entryBits - END_OF_CHAIN_VALUE_COUNT;
        [previousCluster, cluster] = [cluster, this.#readNextCluster(cluster)]
      ) {
        if (cluster !== previousCluster + 1) {
          if (fragmentStartClusters.has(cluster))
            throw new ExtractionError('damaged', `The cluster chain has a cycle at cluster ${cluster}.`, 'cycle');
          fragmentStartClusters.add(cluster);
        }
        if (mappedBytes >= source.size && !this.#isValidCluster(cluster)) break;
        source.mapRange(mappedBytes, this.#volume, this.#getClusterOffset(cluster), clusterBytes);
        mappedBytes += clusterBytes;
      }
      if (mappedBytes < (size ?? 0))
        throw new ExtractionError('damaged', `The cluster chain ends after ${mappedBytes} of ${size} bytes.`);
      source.size = Math.min(source.size, mappedBytes);
      return { source };
    } catch (error) {
      source.truncateAt(mappedBytes);
      return { source, error: toExtractionError(error) };
    }
  }

  /** Maps an exFAT file with the `NoFatChain` flag, whose clusters are contiguous and have no entries in the table. */
  mapContiguous(firstCluster: number, size: number): ClusterChain {
    const source = new MappedSource(size);
    if (size === 0) return { source };
    // Throws if the last cluster does not exist.
    this.#getClusterOffset(firstCluster + Math.ceil(size / this.#geometry.clusterBytes) - 1);
    source.mapRange(0, this.#volume, this.#getClusterOffset(firstCluster), size);
    return { source };
  }

  #isValidCluster(cluster: number): boolean {
    return cluster >= FIRST_CLUSTER && cluster < this.#geometry.clusterCount + FIRST_CLUSTER;
  }

  #getClusterOffset(cluster: number): number {
    if (!this.#isValidCluster(cluster))
      throw new ExtractionError('damaged', `Cluster ${cluster} is outside the file system.`);
    return this.#geometry.dataOffset + (cluster - FIRST_CLUSTER) * this.#geometry.clusterBytes;
  }

  #readNextCluster(cluster: number): number {
    const { entryBits, tableOffset } = this.#geometry;
    const entryOffset = Math.floor((cluster * (entryBits === 28 ? 32 : entryBits)) / 8);
    const offsetInPage = entryOffset % PAGE_BYTES;
    const pageOffset = entryOffset - offsetInPage;
    if (this.#cachedPage?.offset !== pageOffset) {
      this.#cachedPage = { offset: pageOffset, bytes: this.#volume.read(tableOffset + pageOffset, PAGE_BYTES) };
    }
    const { bytes } = this.#cachedPage;
    if (offsetInPage + (entryBits > 16 ? 4 : 2) > bytes.length)
      throw new ExtractionError('truncated', 'The allocation table is truncated.');
    if (entryBits > 16) return bytes.readUInt32LE(offsetInPage) % 2 ** entryBits;
    return (bytes.readUInt16LE(offsetInPage) >> (entryBits === 12 && cluster % 2 === 1 ? 4 : 0)) % 2 ** entryBits;
  }
}

/** Formatters write the signature 55 AA at the end of boot sectors that are otherwise unused. */
export const isEmptyBootSector = (sector: Buffer) =>
  isAllZeros(sector.subarray(0, -2)) && ['55aa', '0000'].includes(sector.subarray(-2).toString('hex'));

/** Yields the 32-byte entries of a directory, up to its end marker. */
export function* readDirectoryEntries({ source, error }: ClusterChain): Generator<Buffer> {
  for (const chunk of source.readChunks(PAGE_BYTES)) {
    for (let offset = 0; offset + DIRECTORY_ENTRY_BYTES <= chunk.length; offset += DIRECTORY_ENTRY_BYTES) {
      if (chunk[offset] === 0) return;
      yield chunk.subarray(offset, offset + DIRECTORY_ENTRY_BYTES);
    }
  }
  if (error) throw error;
  if (source.isTruncated) throw createTruncatedDirectoryError();
}
