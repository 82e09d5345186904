import { closeSync, openSync, readFileSync, readSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GiB, hashBlake3, MiB } from '@firmstack/model';
import { expect } from 'vitest';
import { writeTree } from '../../../../test/support/images.ts';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { PARENT_METHODS } from '../../src/child/protocol.ts';
import { type ExtractRequest, extractInProcess } from '../../src/extraction.ts';

/** Writes `files` to a new directory and returns its path. Its parent is a scratch directory for images. */
export const createTree = async (files) => writeTree(join(await createScratchDir(), 'tree'), files);

function readContent({ size, extents }) {
  const bytes = Buffer.alloc(size);
  for (const { offset, length, file, fileOffset } of extents) {
    const fd = openSync(file, 'r');
    expect(readSync(fd, bytes, offset, length, fileOffset)).toBe(length);
    closeSync(fd);
  }
  return bytes;
}

/** Returns a request for `input`, a path or a buffer. For speed, a file above 256 MiB gets the hash of its path. */
export async function createExtractRequest(input, dir): Promise<ExtractRequest> {
  const file = typeof input === 'string' ? input : join(dir, 'upload');
  if (file !== input) writeFileSync(file, input);
  const { size } = statSync(file);
  const hash = hashBlake3(size > 256 * MiB ? file : readFileSync(file));
  return { file, size, blake3: hash, scratchDir: join(dir, 'scratch'), limitBytes: 4 * GiB, cpuCount: 2, luksKeys: [] };
}

/** Extracts a file or a buffer, and asserts the invariants of every result. */
export async function extractInput(input, options = {}) {
  const request = { ...(await createExtractRequest(input, await createScratchDir())), ...options };
  const result = await extractInProcess(request);
  expect(PARENT_METHODS.addResultPart.params.safeParse(result).error).toBeUndefined();
  const entriesByPath = new Map(result.entries.map((entry) => [entry.path, entry]));
  const contentsByHash = new Map(result.contents.map((content) => [content.blake3, content]));
  const files = result.entries.filter(({ type }) => type === 'file');
  expect(entriesByPath.size).toBe(result.entries.length);
  expect(files.filter((entry) => contentsByHash.get(entry.blake3)?.size !== entry.size)).toEqual([]);
  const smallContents = result.contents.filter(({ size }) => size <= 64 * MiB);
  expect(smallContents.filter((content) => hashBlake3(readContent(content)) !== content.blake3)).toEqual([]);
  const getContent = (path) => contentsByHash.get(entriesByPath.get(path)?.blake3);
  return {
    ...result,
    request,
    paths: result.entries.map(({ path }) => path).slice(1),
    getEntry: (path) => entriesByPath.get(path),
    getContent,
    readBytes: (path) => readContent(getContent(path)),
    readText: (path) => getContent(path) && readContent(getContent(path)).toString(),
  };
}
