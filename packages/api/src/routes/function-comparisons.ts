import { FUNCTION_CHANGES, MAX_PAIRS_WITH_CODE } from '@firmstack/model/comparisons';
import { z } from 'zod';
import {
  addressInputSchema,
  booleanInputSchema,
  createEnumListSchema,
  createPageSchema,
  idSchema,
  labelSchema,
  paginationFields,
  problemSchema,
  textSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';
import { functionInputSchema, functionSummarySchema } from './analyses.ts';

export const comparisonStateSchema = z
  .enum(['pending', 'completed'])
  .describe('A `pending` response has status 202 and no items.');

export const pendingStatusDescriptions = { 202: 'The result is being computed. Repeat the request later.' };

export const retryFlagSchema = booleanInputSchema
  .default(false)
  .describe('Recompute a comparison that failed with 409 `comparison_failed`.');

export const functionCountsSchema = z.record(z.enum(FUNCTION_CHANGES), z.number()).meta({ id: 'FunctionCounts' });

const functionPairSchema = z
  .object({
    from: functionSummarySchema.nullable(),
    to: functionSummarySchema.nullable(),
    change: z.enum(FUNCTION_CHANGES),
    confidence: z.number().describe('The confidence of the match, from 0 to 1.'),
    reason: z
      .string()
      .describe('The criterion that matched the functions, such as `symbol` or `code`, or `unmatched`.'),
    detail: z.string().nullable().describe('A description of the difference, or of what could not be checked.'),
  })
  .meta({ id: 'FunctionPair' });

const codeLineSchema = z.object({ number: z.number(), text: z.string() }).nullable();

const codeRowSchema = z
  .object({ change: z.enum(['same', 'changed', 'removed', 'added']), from: codeLineSchema, to: codeLineSchema })
  .meta({ id: 'CodeRow' });

const codeDiffSchema = z.object({
  rows: z.array(codeRowSchema),
  coarse: z.boolean().describe('Line alignment timed out, so the lines are paired by position.'),
});

const historyStepSchema = z
  .object({
    version: z.string(),
    change: z
      .enum(['present', ...FUNCTION_CHANGES])
      .describe('The change relative to `previous`. `present` marks the first release known to contain the function.'),
    path: z.string().nullable(),
    analysis_id: idSchema.nullable(),
    function: functionSummarySchema.nullable(),
    previous: z.object({ version: z.string(), analysis_id: idSchema, address: z.string() }).nullable(),
    confidence: z.number().nullable(),
    detail: z.string().nullable(),
  })
  .meta({ id: 'HistoryStep' });

export type FunctionCounts = z.output<typeof functionCountsSchema>;
export type FunctionPair = z.output<typeof functionPairSchema>;
export type CodeRow = z.output<typeof codeRowSchema>;

const analysisPairInputSchema = z.object({
  from: idSchema.describe('The id of the older analysis.'),
  to: idSchema.describe('The id of the newer analysis.'),
});

export const functionComparisonRoutes = {
  compareFunctions: defineRoute({
    method: 'GET',
    path: '/api/compare/functions',
    summary:
      'List the function pairs of two analyses. An analysis with an outdated profile is rerun first. Returns 409 `incompatible_profiles` if that fails.',
    input: analysisPairInputSchema.extend({
      ...paginationFields,
      change: createEnumListSchema(FUNCTION_CHANGES).optional(),
      q: textSchema.optional().describe('A substring of the name or address.'),
      code: booleanInputSchema
        .default(false)
        .describe(`Include the side-by-side diff of each pair. Limits the page size to ${MAX_PAIRS_WITH_CODE}.`),
      retry: retryFlagSchema,
    }),
    output: createPageSchema(functionPairSchema.extend(codeDiffSchema.partial().shape)).extend({
      state: comparisonStateSchema,
      counts: functionCountsSchema.nullable(),
      error: problemSchema.nullable().describe('The last error of a pending comparison that is being retried.'),
    }),
    otherStatuses: pendingStatusDescriptions,
  }),
  compareCode: defineRoute({
    method: 'GET',
    path: '/api/compare/code',
    summary:
      "Get a side-by-side diff of a function pair's C, ignoring differences in addresses and variable numbering.",
    input: analysisPairInputSchema.extend({
      from_address: addressInputSchema.optional().describe('Either address is sufficient to identify the pair.'),
      to_address: addressInputSchema.optional(),
    }),
    output: codeDiffSchema.extend({ state: comparisonStateSchema, pair: functionPairSchema.nullable() }),
    otherStatuses: pendingStatusDescriptions,
  }),
  getFunctionHistory: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/functions/{address}/history',
    summary: "List a function's changes across a product's releases, oldest first, from its addition to its removal.",
    input: functionInputSchema.extend({
      product: labelSchema.optional().describe('Required only if several products contain the program.'),
      retry: retryFlagSchema,
    }),
    output: createPageSchema(historyStepSchema).extend({
      state: comparisonStateSchema,
      product: z.string().nullable().describe('Null if no release contains the program. `items` is then empty.'),
    }),
    otherStatuses: pendingStatusDescriptions,
  }),
};
