import { randomBytes } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { execa } from 'execa';
import { runCommand, writeTree } from './images.ts';
import { createScratchDir } from './scratch.ts';

/** Returns an upload of random bytes, which cannot be deduplicated against another upload. */
export const createRandomUpload = (sizeBytes = 4096, name = 'image.bin') => ({ name, bytes: randomBytes(sizeBytes) });

export async function createTarUpload(files, name = 'image.tar') {
  const dir = writeTree(await createScratchDir(), files);
  return { name, bytes: runCommand('tar', ['-c', '--sort=name', '-C', dir, ...(await readdir(dir))]) };
}

/** Returns an upload of a 2x2 PNG with random pixels. */
export function createPictureUpload() {
  const createChunk = (type, data) => {
    const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    chunk.writeUInt32BE(data.length);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return chunk;
  };
  const createScanline = () => Buffer.concat([Buffer.alloc(1), randomBytes(6)]);
  const bytes = Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    createChunk('IHDR', Buffer.from('00000002000000020802000000', 'hex')),
    createChunk('IDAT', deflateSync(Buffer.concat([createScanline(), createScanline()]))),
    createChunk('IEND', Buffer.alloc(0)),
  ]);
  return { name: 'picture', bytes };
}

/** Compiles a minimal static ELF program whose function `answer` returns `returnValue`, and returns its bytes. */
export async function compileTinyProgram(returnValue, extraSource = '') {
  const file = join(await createScratchDir(), 'program');
  const input = `int answer(void) { return ${returnValue}; } void _start(void) { answer(); } ${extraSource}`;
  await execa('gcc', ['-nostdlib', '-static', '-x', 'c', '-', '-o', file], { input });
  return readFile(file);
}

/** Returns the sorted paths of the regular files under `dir`, relative to `dir`. */
export async function listFilesRecursively(dir) {
  // The exit code is ignored, because `find` fails if a service removes a directory during the listing.
  const { stdout } = await execa('find', [dir, '-type', 'f', '-printf', '%P\\n'], { reject: false });
  return stdout.split('\n').filter(Boolean).sort();
}

export async function readPeakRssBytes(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))[1]) * 1024;
}
