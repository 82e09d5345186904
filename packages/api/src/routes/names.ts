import { z } from 'zod';
import { booleanInputSchema, idSchema, textSchema } from '../fields.ts';
import { defineRoute } from '../route.ts';
import { functionInputSchema, functionSummarySchema } from './analyses.ts';

const functionNameSchema = textSchema
  .trim()
  .max(2000)
  .regex(/^[^\s\p{C}]*$/u, 'must not contain whitespace or control characters, which Ghidra rejects');

export const nameRoutes = {
  nameFunction: defineRoute({
    method: 'PUT',
    path: '/api/analyses/{id}/functions/{address}/name',
    summary:
      "Set a function's name or note. An omitted field is unchanged, and null or an empty string clears it. Returns 409 if the current value differs from `expected_name` or `expected_note`.",
    input: functionInputSchema.extend({
      name: functionNameSchema.nullish(),
      note: textSchema.trim().max(20_000).nullish(),
      expected_name: textSchema
        .nullish()
        .describe('The current user-defined name that `name` replaces, or null or empty for none.'),
      expected_note: textSchema
        .nullish()
        .describe('The current user-defined note that `note` replaces, or null or empty for none.'),
    }),
    output: functionSummarySchema,
  }),
  exportNames: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/names',
    summary: "Export user-defined and inferred names in the input format of Ghidra's ImportSymbolsScript.",
    input: z.object({ id: idSchema, inferred: booleanInputSchema.default(true).describe('Include inferred names.') }),
    output: 'text/plain',
  }),
  importNames: defineRoute({
    method: 'POST',
    path: '/api/analyses/{id}/names',
    summary: 'Import function names from Ghidra.',
    input: z.object({
      id: idSchema,
      file: z
        .string()
        .describe(
          'The JSON output of ExportFunctionInfoScript, a CSV export of the Functions window, or the output of `exportNames`.',
        ),
      overwrite: booleanInputSchema.default(false).describe('Replace existing user-defined names.'),
    }),
    output: z.object({
      imported: z.number(),
      unchanged: z.number().describe('The number of functions that already have the imported name.'),
      kept: z.number().describe('The number of functions that keep a different user-defined name.'),
      unmatched: z.number().describe('The number of imported addresses at which no function starts.'),
    }),
  }),
};
