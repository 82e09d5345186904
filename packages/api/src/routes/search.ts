import { SEARCH_KINDS, SEARCH_MODES } from '@firmstack/model/search';
import { z } from 'zod';
import {
  createEnumListSchema,
  createLimitSchema,
  createPageSchema,
  idSchema,
  labelSchema,
  textSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';
import { functionSummarySchema, programLocationSchema } from './analyses.ts';

const searchHitSchema = z
  .object({
    kind: z.enum(SEARCH_KINDS).describe('A function is listed once, under the first kind that matches.'),
    excerpt: z
      .object({ before: z.string(), match: z.string(), after: z.string() })
      .describe('An excerpt of the matching line.'),
    line: z.number().nullable().describe('The 1-based line number in the decompiled C.'),
    analysis_id: idSchema.nullable(),
    function: functionSummarySchema.nullable(),
    used_by: z.array(programLocationSchema).describe('The locations of the file or program, newest import first.'),
  })
  .meta({ id: 'SearchHit' });

export type SearchHit = z.output<typeof searchHitSchema>;

export const searchRoutes = {
  search: defineRoute({
    method: 'GET',
    path: '/api/search',
    summary:
      'Search names, strings, paths and decompiled code across releases. Returns 422 if a regular expression is too slow.',
    input: z.object({
      q: textSchema.min(1).max(1000),
      mode: z.enum(SEARCH_MODES).default('substring').describe('Only `substring` ignores case.'),
      kind: createEnumListSchema(SEARCH_KINDS)
        .optional()
        .describe('Defaults to all kinds, or to all except `path` in `identifier` mode.'),
      product: labelSchema.optional(),
      version: labelSchema.optional(),
      cursor: z
        .string()
        .regex(/^[0-2](\.\d{1,9}){2}$/, 'must be the `next` value of the previous page')
        .optional(),
      limit: createLimitSchema(50),
    }),
    output: createPageSchema(searchHitSchema).extend({
      timed_out: z.boolean().describe('The timeout for one page expired. Continue with `next`.'),
      not_indexed: z
        .object({
          imports: z.number().describe('Imports that are not extracted.'),
          programs_pending: z.number().describe('Programs whose analysis is pending.'),
          programs_not_analysed: z.number().describe('Programs whose analysis was skipped, failed or was cancelled.'),
          functions: z.number().describe('Functions that could not be decompiled.'),
          entries: z.number().describe('Entries that could not be read completely.'),
        })
        .describe('Counts of the content that the search does not cover.'),
    }),
  }),
};
