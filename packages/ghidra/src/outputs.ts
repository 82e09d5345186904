import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Blake3Hasher, FUNCTION_STATUSES, MiB, parseAddress, toStorableText } from '@firmstack/model';
import { z } from 'zod';
import { createInvalidOutputError } from './errors.ts';
import { readInventory } from './inventory.ts';

/** The version of the output format. Optional fields can be added without incrementing it. */
export const OUTPUT_SCHEMA_VERSION = 1;

export const INVENTORY_FILE = 'functions.ndjson';
export const DATABASE_FILE = 'program.gzf';
export const RECEIPT_FILE = 'receipt.json';
export const OUTPUT_FILES = [INVENTORY_FILE, DATABASE_FILE, RECEIPT_FILE] as const;

const countSchema = z.int().nonnegative();
const fileDigestSchema = z.object({ sizeBytes: countSchema, blake3: z.string() });
type FileDigest = z.output<typeof fileDigestSchema>;

/** The properties of a program that must be equal after analysis and in the reopened database. */
export const summarySchema = z.object({
  format: z.string(),
  language: z.string(),
  compiler: z.string(),
  functionCount: countSchema,
  /** SHA-256 of a line for each function: its address, a space and its name. */
  functionDigest: z.string(),
  symbolCount: countSchema,
  symbolDigest: z.string(),
});
export type ProgramSummary = z.output<typeof summarySchema>;

/** The first exception of each analyzer that crashed. */
export const analyzerFailuresSchema = z.array(
  z.object({ analyzer: z.string(), error: z.string().overwrite((text) => toStorableText(text)) }),
);

const receiptSchema = summarySchema.extend({
  schema: z.literal(OUTPUT_SCHEMA_VERSION),
  profileId: z.string(),
  /** The digest of the adapter's Java source, for provenance only. Absent in receipts of adapter version 1. */
  sourceDigest: z.string().optional(),
  gaps: z.object({ timed_out: countSchema, failed: countSchema }),
  /** Absent in receipts of adapter version 1. */
  analyzerFailures: analyzerFailuresSchema.optional(),
  files: z.object({ [INVENTORY_FILE]: fileDigestSchema, [DATABASE_FILE]: fileDigestSchema }),
});
export type Receipt = z.output<typeof receiptSchema>;

/** Returns true if a function has no C or an analyzer crashed. Another run can give a more complete result. */
export const hasGaps = ({ gaps, analyzerFailures = [] }: Receipt) =>
  gaps.failed + gaps.timed_out + analyzerFailures.length > 0;

const addressSchema = z.string().regex(/^[0-9a-f]{8,}$/);
const recordSchema = z
  .object({
    address: addressSchema,
    name: z.string(),
    named: z.boolean(),
    size: countSchema,
    signature: z.string(),
    status: z.enum(FUNCTION_STATUSES),
    error: z.string().optional(),
    code: z.string().nullable(),
    disassembly: z.string(),
    callers: z.array(addressSchema),
    callees: z.array(addressSchema),
    strings: z.array(z.string()),
  })
  .refine((record) => (record.status === 'ok') === (record.code !== null));

/**
 * Throws unless `dir` contains exactly `expectedNames`, all as regular files. Ghidra parses untrusted input, and a
 * symbolic link that it creates could point outside its sandbox.
 */
export async function assertDirectoryContents(dir: string, expectedNames: readonly string[]): Promise<void> {
  const actualListing = (await readdir(dir)).sort().join(', ');
  const expectedListing = expectedNames.toSorted().join(', ');
  if (actualListing !== expectedListing)
    throw createInvalidOutputError(
      `the directory contains ${actualListing || 'no files'} instead of ${expectedListing}`,
    );
  for (const name of expectedNames) {
    if (!(await lstat(join(dir, name))).isFile()) throw createInvalidOutputError(`${name} is not a regular file`);
  }
}

export async function digestFile(file: string): Promise<FileDigest> {
  const hasher = new Blake3Hasher();
  let sizeBytes = 0;
  for await (const chunk of createReadStream(file, { highWaterMark: MiB })) {
    hasher.update(chunk);
    sizeBytes += chunk.length;
  }
  return { sizeBytes, blake3: hasher.digest('hex') };
}

/**
 * Verifies that the inventory is well formed, is in address order and lists exactly the functions of `summary`. Returns
 * the number of functions without C, by status.
 */
export async function verifyInventory(
  file: string,
  summary: ProgramSummary,
  signal?: AbortSignal,
): Promise<Receipt['gaps']> {
  const gaps = { timed_out: 0, failed: 0 };
  const functionHasher = createHash('sha256');
  let functionCount = 0;
  let previousAddress = -1n;
  for await (const record of readInventory(createReadStream(file, { highWaterMark: MiB, signal }))) {
    functionCount++;
    if (!recordSchema.safeParse(record).success)
      throw createInvalidOutputError(`inventory record ${functionCount} is malformed`);
    const address = parseAddress(record.address);
    if (address <= previousAddress) throw createInvalidOutputError(`the function at ${record.address} is out of order`);
    previousAddress = address;
    functionHasher.update(`${record.address} ${record.name}\n`);
    if (record.status !== 'ok') gaps[record.status]++;
  }
  if (functionCount !== summary.functionCount || functionHasher.digest('hex') !== summary.functionDigest) {
    throw createInvalidOutputError(
      `the inventory's ${functionCount} functions do not match the database's ${summary.functionCount}`,
    );
  }
  return gaps;
}

/** Returns the receipt in `outputDir`, after verifying the hashes of the files that it lists. */
export async function readReceipt(outputDir: string): Promise<Receipt> {
  await assertDirectoryContents(outputDir, OUTPUT_FILES);
  let receipt: Receipt;
  try {
    receipt = receiptSchema.parse(JSON.parse(await readFile(join(outputDir, RECEIPT_FILE), 'utf8')));
  } catch (cause) {
    throw createInvalidOutputError(`${RECEIPT_FILE} cannot be read`, cause);
  }
  for (const [name, expectedDigest] of Object.entries(receipt.files)) {
    const { blake3 } = await digestFile(join(outputDir, name));
    if (blake3 !== expectedDigest.blake3)
      throw createInvalidOutputError(`${name} does not match its hash in the receipt`);
  }
  return receipt;
}
