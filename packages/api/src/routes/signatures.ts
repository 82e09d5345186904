import { z } from 'zod';
import { createPageSchema, emptyInputSchema, idSchema, paginationFields, problemSchema } from '../fields.ts';
import { defineRoute } from '../route.ts';
import { functionInputSchema, functionSummarySchema, programLocationSchema } from './analyses.ts';

const signatureCoverageSchema = z
  .object({
    state: z.enum(['idle', 'syncing']),
    analyses: z.number().describe('The number of completed analyses.'),
    indexed_analyses: z.number(),
    functions: z.number().describe('The number of functions in the completed analyses.'),
    indexed_functions: z.number(),
    matched_functions: z
      .number()
      .describe('The number of functions whose code is identical to that of a previously indexed function.'),
    programs_not_analysed: z
      .number()
      .describe('The number of distinct programs without a completed analysis. A sync does not analyze them.'),
    pending_comparisons: z.number(),
    failures: z
      .array(z.object({ analysis_id: idSchema, error: problemSchema }))
      .describe('Analyses that failed to index. The next sync retries them.'),
  })
  .meta({ id: 'SignatureCoverage' });

const functionMatchSchema = z
  .object({ analysis_id: idSchema, function: functionSummarySchema, used_by: z.array(programLocationSchema) })
  .meta({ id: 'FunctionMatch' });

export const signatureRoutes = {
  syncSignatures: defineRoute({
    method: 'POST',
    path: '/api/signatures/sync',
    summary: 'Index and compare the completed analyses. Ignores the request body and starts no analysis.',
    input: emptyInputSchema,
    output: signatureCoverageSchema,
    status: 202,
  }),
  getSignatureCoverage: defineRoute({
    method: 'GET',
    path: '/api/signatures',
    summary: "Get the signature index's coverage of the completed analyses.",
    input: emptyInputSchema,
    output: signatureCoverageSchema,
  }),
  listFunctionMatches: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/functions/{address}/matches',
    summary: 'List the functions with identical code in other analyses.',
    input: functionInputSchema.extend(paginationFields),
    output: createPageSchema(functionMatchSchema).extend({
      distinctive: z
        .boolean()
        .describe('False if the function is too small to be matched reliably. `items` is then empty.'),
      coverage: signatureCoverageSchema,
    }),
    otherStatuses: { 202: 'Analyses are still being indexed, so the list may be incomplete.' },
  }),
};
