import { gzipSync, inflateSync } from 'node:zlib';
import { KiB } from '@firmstack/model';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FORMATS } from '../src/registry.ts';
import { createTar } from './fixtures/disks-and-archives.ts';
import { createTrx } from './fixtures/synthetic-images.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

const IMAGE = createTrx(Buffer.from('loader'), Buffer.from('kernel'));

/** Replaces one method of the TRX reader, and extracts `firmware` from a tar with another container after it. */
async function extractWithInjectedFault(method, implementation, firmware = IMAGE) {
  const reader = FORMATS.find(({ name }) => name === 'trx');
  const spy = vi.spyOn(reader, method).mockImplementation(implementation);
  onTestFinished(() => spy.mockRestore());
  const result = await extractInput(createTar(await createTree({ firmware, 'later.gz': gzipSync('text') })));
  expect(result.readText('later.gz/content')).toBe('text');
  expect(result.readBytes('firmware')).toEqual(firmware);
  return result;
}

const dereferenceUndefined = () => undefined.field;
const EMBEDDED_IMAGE = Buffer.concat([Buffer.alloc(1), generateRandomBytes(64 * KiB, 1), IMAGE]);

test.for([
  ['extract', 'at the start of a file', IMAGE, 'firmware'],
  ['probe', 'at the start of a file', IMAGE, 'firmware'],
  ['extract', 'during a scan', EMBEDDED_IMAGE, 'firmware/trx1'],
  ['probe', 'during a scan', EMBEDDED_IMAGE, 'firmware'],
])('a TypeError in %s %s is an internal error with its stack trace', async ([method, , firmware, path]) => {
  const result = await extractWithInjectedFault(method, dereferenceUndefined, firmware);
  expect(result.getEntry(path).status).toBe('unsupported');
  expect(result.warnings).toMatchObject([{ path, code: 'internal_error' }]);
  expect(result.internalErrors).toEqual([{ path, stack: expect.stringMatching(/^TypeError.*dereferenceUndefined/s) }]);
});

test.for([
  ['a read past the end of a buffer', 'damaged', () => Buffer.alloc(8).readUInt32LE(6)],
  ['a read from a buffer that is too short', 'damaged', () => Buffer.alloc(2).readUInt32LE()],
  ['invalid compressed data', 'damaged', () => inflateSync(Buffer.alloc(9))],
  ['a read at offset NaN', 'internal_error', () => Buffer.alloc(8).readUInt32LE(Number.NaN)],
  ['another RangeError', 'internal_error', () => new Array(-1)],
  ['a plain Error', 'internal_error', () => Promise.reject(new Error('unreachable'))],
])('%s has the warning code %s', async ([, code, implementation]) => {
  expect((await extractWithInjectedFault('extract', implementation)).warnings).toMatchObject([{ code }]);
});
