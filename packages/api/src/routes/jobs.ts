import { JOB_STATES } from '@firmstack/model/tasks';
import { z } from 'zod';
import {
  createEnumListSchema,
  createLimitSchema,
  createPageSchema,
  hashSchema,
  idInputSchema,
  idSchema,
  paginationFields,
  problemSchema,
  progressSchema,
  textSchema,
  timestampSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';
import { entryFilterSchema, listedEntrySchema } from './files.ts';
import { attemptSchema } from './imports.ts';

const jobSchema = z
  .object({
    id: idSchema,
    tool: z.string(),
    input: hashSchema.describe('The hash of the input snapshot.'),
    import_id: idSchema.nullable(),
    priority: z.number(),
    automatic: z.boolean().describe('The job was submitted by an import, not through the API.'),
    state: z.enum(JOB_STATES),
    progress: progressSchema.nullable(),
    output: hashSchema.nullable().describe('The hash of the output snapshot.'),
    reused: z.boolean().describe('The output of an earlier job with the same tool and input was reused.'),
    error: problemSchema.nullable(),
    created_at: timestampSchema,
  })
  .meta({ id: 'Job' });

export type Job = z.output<typeof jobSchema>;

const defineJobActionRoute = (name: string, summary: string) =>
  defineRoute({
    method: 'POST',
    path: `/api/jobs/{id}/${name}`,
    summary,
    input: idInputSchema,
    output: jobSchema,
    status: 202,
  });

export const jobRoutes = {
  submitJob: defineRoute({
    method: 'POST',
    path: '/api/jobs',
    summary: 'Run a configured tool on a snapshot.',
    input: z.object({
      tool: textSchema,
      input: z.union([idSchema, hashSchema], "must be an import's id or a snapshot's hash"),
      priority: z.int32().default(0).describe('Jobs with a higher priority run first.'),
    }),
    output: jobSchema,
    status: 202,
  }),
  listJobs: defineRoute({
    method: 'GET',
    path: '/api/jobs',
    summary: 'List jobs, newest first.',
    input: z.object({ ...paginationFields, state: createEnumListSchema(JOB_STATES).optional() }),
    output: createPageSchema(jobSchema),
  }),
  getJob: defineRoute({
    method: 'GET',
    path: '/api/jobs/{id}',
    summary: 'Get a job.',
    input: idInputSchema,
    output: jobSchema,
  }),
  listJobFiles: defineRoute({
    method: 'GET',
    path: '/api/jobs/{id}/files',
    summary: 'List the output files of a completed job.',
    input: entryFilterSchema,
    output: createPageSchema(listedEntrySchema),
  }),
  listJobAttempts: defineRoute({
    method: 'GET',
    path: '/api/jobs/{id}/attempts',
    summary: "List a job's latest finished attempts with the tool's log, newest first.",
    input: idInputSchema.extend({ limit: createLimitSchema(100) }),
    output: createPageSchema(attemptSchema),
  }),
  cancelJob: defineJobActionRoute('cancel', 'Cancel a job.'),
  retryJob: defineJobActionRoute('retry', 'Requeue a failed or cancelled job.'),
};
