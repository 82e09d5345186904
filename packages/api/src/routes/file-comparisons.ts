import { FILE_CHANGES, GAP_STATUSES, SIDES } from '@firmstack/model/comparisons';
import { FILE_DIFFERENCES } from '@firmstack/model/entries';
import { z } from 'zod';
import {
  createEnumListSchema,
  createPageSchema,
  hashSchema,
  idSchema,
  paginationFields,
  problemSchema,
  textSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';
import { programSchema } from './analyses.ts';
import { fileEntrySchema } from './files.ts';
import {
  comparisonStateSchema,
  functionCountsSchema,
  pendingStatusDescriptions,
  retryFlagSchema,
} from './function-comparisons.ts';

/** `path` is relative to the import `import_id`. For a partial import it can differ from the path in the release. */
const comparedEntrySchema = fileEntrySchema.extend({ import_id: idSchema });

const programSideSchema = z.object({
  import_id: idSchema,
  path: z.string().describe('The path within the import `import_id`.'),
  blake3: hashSchema,
  analysis_id: idSchema.nullable().describe('Null until the program is analyzed.'),
  state: programSchema.shape.state,
  failed_analyzers: z.array(z.string()).describe('Ghidra analyzers that crashed, so functions may be missing.'),
});

const programChangeSchema = z
  .object({
    path: z.string(),
    change: z.enum(FILE_CHANGES).exclude(['moved']),
    from: programSideSchema.nullable(),
    to: programSideSchema.nullable(),
    state: z
      .enum(['compared', 'pending', 'not_analysed', 'incompatible', 'failed', 'unpaired'])
      .describe(
        'The state of the function comparison. `pending` includes waiting for an analysis. `incompatible` means that reanalysis with the current profile failed.',
      ),
    upgrading: z.boolean().describe('A side that has an outdated analysis profile is being reanalyzed.'),
    functions: functionCountsSchema.nullable(),
    error: problemSchema.nullable(),
  })
  .meta({ id: 'ProgramChange' });

const fileChangeSchema = z
  .object({
    path: z.string(),
    change: z.enum(FILE_CHANGES),
    differences: z
      .array(z.enum(FILE_DIFFERENCES))
      .describe('`packaging` means that the bytes of a container differ but its header and members are identical.'),
    from: comparedEntrySchema.nullable(),
    to: comparedEntrySchema.nullable(),
    gap: z
      .object({
        side: z.enum(SIDES),
        path: z.string(),
        status: z.enum(GAP_STATUSES),
      })
      .nullable()
      .describe(
        'Why the change is unknown. `partial`: the side is a partial update with no earlier release. `unrecognised`: a container format was detected at this path only on the other side.',
      ),
    program: programChangeSchema
      .nullable()
      .describe(
        'The comparison of the program at this path. If a version number in its file name changed, both the `removed` row and the `added` row have it.',
      ),
  })
  .meta({ id: 'FileChange' });

const fileCountsSchema = z
  .record(z.enum([...FILE_CHANGES, 'unchanged', 'changed_programs', 'not_analysed']), z.number())
  .describe('`not_analysed` counts the changed programs that lack an analysis on either side.')
  .meta({ id: 'FileCounts' });

const comparisonWarningSchema = z
  .object({ import_id: idSchema, code: z.string(), message: z.string() })
  .describe('A reason that rows may be missing or incorrect, such as `outdated_extraction`.')
  .meta({ id: 'ComparisonWarning' });

const textDiffSchema = z
  .object({
    hunks: z.array(
      z.object({
        from_start: z.number(),
        to_start: z.number(),
        lines: z.array(
          z.object({
            change: z.enum(['same', 'removed', 'added']),
            text: z.string(),
            unterminated: z
              .boolean()
              .optional()
              .describe('The line is the last in its file and has no trailing newline.'),
          }),
        ),
      }),
    ),
    coarse: z.boolean().describe('Line alignment timed out, so a single hunk replaces the entire text.'),
    binary: z.boolean().describe('One of the files is not text, so there are no hunks.'),
  })
  .meta({ id: 'TextDiff' });

export type ProgramChange = z.output<typeof programChangeSchema>;
export type FileChange = z.output<typeof fileChangeSchema>;
export type FileCounts = z.output<typeof fileCountsSchema>;
export type ComparisonWarning = z.output<typeof comparisonWarningSchema>;
export type TextDiff = z.output<typeof textDiffSchema>;

const sideReferenceSchema = textSchema.trim().min(1).describe('An import id, or a release as `product@version`.');
const comparisonInputSchema = z.object({
  from: sideReferenceSchema,
  to: sideReferenceSchema,
  ...paginationFields,
  retry: retryFlagSchema,
});
const comparisonSummaryFields = {
  state: comparisonStateSchema,
  counts: fileCountsSchema.nullable(),
  warnings: z.array(comparisonWarningSchema),
};

export const fileComparisonRoutes = {
  compareFiles: defineRoute({
    method: 'GET',
    path: '/api/compare/files',
    summary:
      'List the changed files in path order. Also returns 202 while a side is being extracted, and 409 `not_ready` if its extraction failed.',
    input: comparisonInputSchema.extend({
      change: createEnumListSchema(FILE_CHANGES).optional(),
      q: textSchema.optional().describe('A substring of the path.'),
    }),
    output: createPageSchema(fileChangeSchema).extend(comparisonSummaryFields),
    otherStatuses: pendingStatusDescriptions,
  }),
  comparePrograms: defineRoute({
    method: 'GET',
    path: '/api/compare/programs',
    summary: 'List the changed programs, each with its counterpart and its function change counts.',
    input: comparisonInputSchema,
    output: createPageSchema(programChangeSchema).extend(comparisonSummaryFields),
    otherStatuses: pendingStatusDescriptions,
  }),
  findComparedPath: defineRoute({
    method: 'GET',
    path: '/api/compare/path',
    summary:
      'Check whether a path exists on either side, changed or not. Returns 409 `not_ready` until both sides are extracted.',
    input: z.object({
      from: sideReferenceSchema,
      to: sideReferenceSchema,
      path: textSchema.min(1).describe('Matches complete path components at any depth.'),
    }),
    output: z.object({ found: z.boolean() }),
  }),
  compareText: defineRoute({
    method: 'GET',
    path: '/api/compare/text',
    summary:
      'Get a line diff of two files. An omitted file is treated as empty. Returns 413 for a file larger than 16 MiB.',
    input: z.object({
      from: hashSchema.optional(),
      to: hashSchema.optional(),
      context: z.coerce.number<number>().int().min(0).max(1_000_000).default(3),
    }),
    output: textDiffSchema,
  }),
};
