import { z } from 'zod';
import { booleanInputSchema, emptyInputSchema, hashSchema, idSchema } from '../fields.ts';
import { defineRoute } from '../route.ts';

export const maintenanceRoutes = {
  collectGarbage: defineRoute({
    method: 'POST',
    path: '/api/maintenance/gc',
    summary:
      'Reclaim the disk space of deleted data. Returns 409 while any task is active or pending, or if the database is inconsistent with the archive.',
    input: emptyInputSchema,
    output: z.object({
      freed_bytes: z.number(),
      removed_packs: z.number(),
      written_packs: z.number(),
      deferred_packs: z.number().describe('Packs that are still being read. The next garbage collection removes them.'),
    }),
  }),
  checkArchive: defineRoute({
    method: 'POST',
    path: '/api/maintenance/check',
    summary: 'Read and verify all data in the archive.',
    input: z.object({
      rebuild: booleanInputSchema
        .default(false)
        .describe('Before the check, restore missing or outdated database rows from the archive.'),
    }),
    output: z.object({
      ok: z.boolean(),
      blobs: z.number().describe('The number of blobs that were read.'),
      size: z.number().describe('The total size of those blobs, in bytes.'),
      damaged_blobs: z.array(hashSchema),
      damaged_packs: z.array(z.string()),
      affected_imports: z.array(
        z.object({ id: idSchema, name: z.string(), product: z.string().nullable(), version: z.string().nullable() }),
      ),
      unknown_roots: z
        .number()
        .describe(
          'The number of root records that are in the archive but not in the database. `rebuild` restores them.',
        ),
      outdated_roots: z
        .array(z.object({ kind: z.enum(['import', 'analysis', 'job']), id: idSchema }))
        .describe('Root records whose database rows are missing or incomplete. `rebuild` repairs them.'),
      outdated_names: z
        .number()
        .describe('The number of functions whose name or note differs from the archive. `rebuild` restores them.'),
      restored_imports: z.number(),
    }),
  }),
  exportBackup: defineRoute({
    method: 'POST',
    path: '/api/maintenance/backup',
    summary:
      'Export a consistent backup as a tar stream whose last member is the manifest. Returns 409 if the database is inconsistent with the archive.',
    input: z.object({
      previous: z
        .object({ id: idSchema, deployment_id: idSchema })
        .optional()
        .describe('The backup to replace. Returns 400 if it belongs to another deployment.'),
      existing_files: z.array(z.string()).default([]).describe('Paths to omit from the tar stream.'),
    }),
    output: 'application/x-tar',
  }),
};
