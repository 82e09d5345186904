import { IMPORT_STATES, STAGE_STATES, STAGES } from '@firmstack/model/imports';
import { ATTEMPT_OUTCOMES } from '@firmstack/model/tasks';
import { z } from 'zod';
import {
  addressInputSchema,
  booleanInputSchema,
  createEnumListSchema,
  createLimitSchema,
  createPageSchema,
  hashSchema,
  idInputSchema,
  idSchema,
  labelSchema,
  paginationFields,
  problemSchema,
  progressSchema,
  textSchema,
  timestampSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';

export const rawImageFields = {
  language: labelSchema
    .optional()
    .describe('Analyze as a raw image in this Ghidra language, such as `ARM:LE:32:Cortex`.'),
  base_address: addressInputSchema.optional().describe('The load address of a raw image. Defaults to 0.'),
};

export const uploadOptionsSchema = z.object({
  product: labelSchema.optional(),
  version: labelSchema.optional(),
  partial: booleanInputSchema
    .default(false)
    .describe('The upload is a partial update that contains only the changed files.'),
  analyze: z
    .union([textSchema.max(4096), z.array(textSchema.max(4096)).max(1000)])
    .default('all')
    .describe('The programs to analyze: `all`, `none`, or path globs, repeated or comma-separated.'),
  media: booleanInputSchema.default(false).describe('Generate thumbnails and previews of images, audio and video.'),
  ...rawImageFields,
});

export const acceptedUploadsSchema = z.object({ accepted: z.array(z.object({ id: idSchema, name: z.string() })) });

export const importSchema = z
  .object({
    id: idSchema,
    name: z.string(),
    blake3: hashSchema,
    size: z.number(),
    product: z.string().nullable(),
    version: z.string().nullable(),
    partial: z.boolean(),
    state: z.enum(IMPORT_STATES),
    label: z.string().describe('The display text of `state`.'),
    stages: z.array(
      z.object({
        name: z.enum(STAGES),
        state: z.enum(STAGE_STATES),
        output: hashSchema.nullable(),
      }),
    ),
    progress: progressSchema.describe('Counts files during preparation and functions during analysis.'),
    snapshot: hashSchema.nullable().describe('The hash of the extracted tree. Null until the tree can be browsed.'),
    tree: z
      .object({ entries: z.number(), unreadable: z.number() })
      .nullable()
      .describe('The number of extracted entries, and of those that could not be read completely.'),
    programs: z
      .object({ found: z.number(), selected: z.number(), done: z.number(), failed: z.number() })
      .describe(
        'The number of programs that were detected and selected for analysis, and whose analysis completed or failed.',
      ),
    warnings: z.array(z.object({ code: z.string(), path: z.string(), message: z.string() })),
    error: problemSchema
      .nullable()
      .describe('The cause of the failure, or the last error while the import is being retried.'),
    created_at: timestampSchema,
  })
  .meta({ id: 'Import' });

export const attemptSchema = z
  .object({
    path: z.string().nullable().describe('The path of the program, if the task is an analysis.'),
    host: z.string().nullable(),
    outcome: z.enum(ATTEMPT_OUTCOMES),
    error: problemSchema.nullable(),
    log: z.string().nullable(),
    started_at: timestampSchema,
    finished_at: timestampSchema,
  })
  .meta({ id: 'Attempt' });

export type Import = z.output<typeof importSchema>;
export type Attempt = z.output<typeof attemptSchema>;

const defineImportActionRoute = (name: string, summary: string) =>
  defineRoute({
    method: 'POST',
    path: `/api/imports/{id}/${name}`,
    summary,
    input: idInputSchema,
    output: importSchema,
    status: 202,
  });

export const importRoutes = {
  upload: defineRoute({
    method: 'POST',
    path: '/upload',
    summary: 'Upload images, creating one import per file. Send an `Idempotency-Key` header to make retries safe.',
    input: uploadOptionsSchema,
    multipart: true,
    output: acceptedUploadsSchema,
    status: 202,
  }),
  importFromUrl: defineRoute({
    method: 'POST',
    path: '/api/imports',
    summary: 'Import from a URL whose host is in `download_hosts`. Responds after the download is stored.',
    input: uploadOptionsSchema.extend({
      url: z.url({ protocol: /^https?$/ }),
      name: textSchema.min(1).max(1024).optional(),
    }),
    output: acceptedUploadsSchema,
    status: 202,
  }),
  listImports: defineRoute({
    method: 'GET',
    path: '/api/imports',
    summary: 'List imports, newest first.',
    input: z.object({
      ...paginationFields,
      state: createEnumListSchema(IMPORT_STATES).optional(),
      product: labelSchema.optional(),
      version: labelSchema.optional(),
      blake3: hashSchema.optional().describe('The hash of the uploaded file.'),
      q: textSchema.optional().describe('A substring of the name, product or version.'),
    }),
    output: createPageSchema(importSchema),
  }),
  getImport: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}',
    summary: 'Get an import.',
    input: idInputSchema,
    output: importSchema,
  }),
  listImportAttempts: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/attempts',
    summary: "List the latest finished attempts of an import's tasks, newest first.",
    input: idInputSchema.extend({ limit: createLimitSchema(100) }),
    output: createPageSchema(attemptSchema),
  }),
  retryImport: defineImportActionRoute(
    'retry',
    'Rerun unfinished stages and stages with incomplete results. Returns 409 while the import is active.',
  ),
  reextractImport: defineImportActionRoute(
    'reextract',
    'Rerun all stages from the uploaded file. Returns 409 while the import is active.',
  ),
  cancelImport: defineImportActionRoute('cancel', 'Cancel an import. Other imports are not affected.'),
  deleteImport: defineRoute({
    method: 'DELETE',
    path: '/api/imports/{id}',
    summary: 'Delete an import. Returns 409 while any task is active or pending.',
    input: idInputSchema,
    output: z.object({ deleted: idSchema }),
  }),
  getOriginal: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/original',
    summary: 'Download the uploaded file. Supports `Range`.',
    input: idInputSchema,
    output: 'application/octet-stream',
  }),
};
