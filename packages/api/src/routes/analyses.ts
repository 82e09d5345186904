import { FUNCTION_STATUSES, NAME_ORIGINS, NAME_SOURCES } from '@firmstack/model/functions';
import { PROGRAM_STATES } from '@firmstack/model/imports';
import { z } from 'zod';
import {
  addressInputSchema,
  createPageSchema,
  hashSchema,
  idInputSchema,
  idSchema,
  paginationFields,
  problemSchema,
  textSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';
import { importSchema, rawImageFields } from './imports.ts';

const analyzerFailuresSchema = z
  .array(z.object({ analyzer: z.string(), error: z.string() }).meta({ id: 'AnalyzerFailure' }))
  .describe('Ghidra analyzers that crashed. Functions or references may be missing.');

export const programSchema = z
  .object({
    path: z.string(),
    blake3: hashSchema,
    size: z.number(),
    format: z.string(),
    architecture: z.string(),
    state: z.enum(PROGRAM_STATES),
    analysis_id: idSchema.nullable(),
    reused: z.boolean().describe('The analysis was created for another import and reused.'),
    function_count: z.number().nullable(),
    gap_count: z.number().nullable().describe('The number of functions that could not be decompiled.'),
    analyzer_failures: analyzerFailuresSchema,
    error: problemSchema.nullable(),
  })
  .meta({ id: 'Program' });

export const programLocationSchema = z
  .object({
    import_id: idSchema,
    import_name: z.string(),
    product: z.string().nullable(),
    version: z.string().nullable(),
    path: z.string(),
  })
  .meta({ id: 'Place' });

const analysisSchema = z
  .object({
    id: idSchema,
    blake3: hashSchema.describe('The hash of the program.'),
    profile: z.string().describe('Identifies the Ghidra version, adapter version and options.'),
    ghidra_version: z.string().nullable(),
    language: z.string().describe('The Ghidra language id.'),
    function_count: z.number(),
    gap_count: z.number().describe('The number of functions that could not be decompiled.'),
    analyzer_failures: analyzerFailuresSchema,
    used_by: z.array(programLocationSchema).describe('The imports and paths that contain the program.'),
  })
  .meta({ id: 'Analysis' });

const inferenceSourceSchema = z
  .object({
    analysis_id: idSchema,
    address: z.string(),
    origin: z.enum(NAME_ORIGINS).describe('Whether the name was set by a user or is a symbol of an unstripped build.'),
    confidence: z
      .number()
      .describe('The lowest confidence among the function matches through which the value was propagated.'),
  })
  .meta({ id: 'Inference' });

export const functionSummarySchema = z
  .object({
    address: z.string(),
    name: z.string().describe('The display name. `name_source` gives its source.'),
    size: z.number(),
    status: z.enum(FUNCTION_STATUSES),
    original_name: z.string().describe('The name used in the decompiled C.'),
    name_source: z.enum(NAME_SOURCES),
    name_from: inferenceSourceSchema.nullable().describe('The function that an inferred name came from.'),
    note: z.string().nullable(),
    note_from: inferenceSourceSchema.nullable().describe('The function that an inferred note came from.'),
  })
  .meta({ id: 'FunctionSummary' });

const functionDetailSchema = functionSummarySchema
  .extend({
    signature: z.string().describe('The C prototype.'),
    code: z.string().nullable(),
    error: z.string().nullable().describe('The reason that `code` is null.'),
    disassembly: z.string(),
    strings: z.array(z.string()),
    callers: z.array(functionSummarySchema),
    callees: z.array(functionSummarySchema),
  })
  .meta({ id: 'FunctionDetail' });

export type Program = z.output<typeof programSchema>;
export type ProgramLocation = z.output<typeof programLocationSchema>;
export type Analysis = z.output<typeof analysisSchema>;
export type FunctionSummary = z.output<typeof functionSummarySchema>;
export type FunctionDetail = z.output<typeof functionDetailSchema>;

export const functionInputSchema = idInputSchema.extend({ address: addressInputSchema });

export const analysisRoutes = {
  listPrograms: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/programs',
    summary: "List an import's programs and their analyses.",
    input: idInputSchema.extend(paginationFields),
    output: createPageSchema(programSchema),
  }),
  choosePrograms: defineRoute({
    method: 'POST',
    path: '/api/imports/{id}/programs',
    summary: 'Analyze additional programs of an import, or analyze its files as raw images.',
    input: idInputSchema.extend({ paths: z.array(textSchema).min(1).max(100_000), ...rawImageFields }),
    output: importSchema,
    status: 202,
  }),
  getAnalysis: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}',
    summary: 'Get a completed analysis.',
    input: idInputSchema,
    output: analysisSchema,
  }),
  listFunctions: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/functions',
    summary: 'List functions in address order.',
    input: idInputSchema.extend({
      ...paginationFields,
      q: textSchema.optional().describe('A substring of the name or address.'),
    }),
    output: createPageSchema(functionSummarySchema),
  }),
  getFunction: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/functions/{address}',
    summary: 'Get a function with its decompiled C.',
    input: functionInputSchema,
    output: functionDetailSchema,
  }),
  getGzf: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/gzf',
    summary: 'Download the Ghidra database.',
    input: idInputSchema,
    output: 'application/octet-stream',
  }),
  getSource: defineRoute({
    method: 'GET',
    path: '/api/analyses/{id}/source',
    summary: 'Get the decompiled C of all functions.',
    input: idInputSchema,
    output: 'text/plain',
  }),
};
