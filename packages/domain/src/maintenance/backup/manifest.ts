import { promisify } from 'node:util';
import { zstdCompress, zstdDecompress } from 'node:zlib';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { z } from 'zod';
import type { Submission } from '../../imports/submissions.ts';
import type { DumpedRow } from './dump.ts';

export const MANIFEST_FILE = 'manifest.json';
export const FORMAT_FILE = 'format';
export const FORMAT_MARKER = 'firmstack-backup 1\n';

/** `archive` has the layout of an archive. Uploads and catalog batches are named by their hashes. */
export const DATA_DIRECTORIES = ['archive/packs', 'archive/roots', 'uploads', 'catalog'];

export const dataFilePathSchema = z
  .string()
  .regex(/^(archive\/(packs|roots)\/[0-9a-f-]{36}|(uploads|catalog)\/[0-9a-f]{64})$/);

const fileDigestSchema = z.object({ size: z.number(), blake3: z.string() });

export type FileDigest = z.infer<typeof fileDigestSchema>;

const submissionSchema = z.object({
  requestId: z.guid(),
  idempotencyKey: z.null(),
  options: z.custom<Submission['options']>(),
  uploads: z.array(z.object({ id: z.guid(), name: z.string(), ...fileDigestSchema.shape })),
});

const manifestSchema = z.object({
  id: z.guid(),
  deploymentId: z.guid(),
  createdAt: z.iso.datetime(),
  migrations: z.array(z.string()),
  importCount: z.number(),
  /** The paths of each table's batches. */
  tables: z.record(z.string(), z.array(dataFilePathSchema)),
  /** The uploads that were not in the archive yet. */
  submissions: z.array(submissionSchema),
  /** Imports that were deleted during the backup, before their uploads had been copied. */
  deletedImportIds: z.array(z.guid()),
  /** The access token that the gateway generated, or null if it generated none. */
  token: z.string().nullable(),
  /** Digests by path. In the manifest that the gateway sends, a file that the client already has is null. */
  files: z.record(dataFilePathSchema, fileDigestSchema.nullable()),
  /** The paths of damaged or missing files, and of root files that reference data which is in no pack. */
  damagedFiles: z.array(dataFilePathSchema),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function parseManifest(text: string, source: string): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause).replace(/\s+/g, ' ') : getErrorMessage(cause);
    throw new FirmstackError('bad_backup', `Failed to parse ${source}: ${reason}.`, { cause });
  }
}

export const encodeBatch = (rows: DumpedRow[]): Promise<Buffer> => promisify(zstdCompress)(JSON.stringify(rows));

export const decodeBatch = async (bytes: Buffer): Promise<DumpedRow[]> =>
  JSON.parse((await promisify(zstdDecompress)(bytes)).toString());
