import { ACCESS_LEVELS } from '@firmstack/model/access';
import { LANES, RESOURCES, SCHEDULING_MODES, TASK_KINDS } from '@firmstack/model/tasks';
import { z } from 'zod';
import {
  createLimitSchema,
  emptyInputSchema,
  idSchema,
  problemSchema,
  progressSchema,
  timestampSchema,
} from '../fields.ts';
import { defineRoute } from '../route.ts';
import { importSchema } from './imports.ts';

const laneUsageSchema = z.object({
  slots: z.number().describe('The total number of slots of the live consumers.'),
  occupied: z.number().describe('The number of running tasks.'),
  queued: z.number().describe('The number of queued tasks.'),
  limited_by: z
    .enum(RESOURCES)
    .nullable()
    .describe('The resource that prevents queued tasks from starting. `workers` is the configured slot limit.'),
});

const taskSchema = z
  .object({
    kind: z.enum(TASK_KINDS),
    id: idSchema.describe('The id of the import, analysis, job or comparison.'),
    name: z.string().nullable(),
    import_id: idSchema.nullable(),
    lane: z.enum(LANES),
    state: z.enum(['running', 'queued']),
    waiting_for: z
      .string()
      .nullable()
      .describe('Why the task is waiting, such as `slot`, `consumer`, `retry`, `disk_space` or `maintenance`.'),
    attempt: z.number(),
    host: z.string().nullable(),
    progress: progressSchema.nullable(),
    last_error: problemSchema.nullable(),
    since: timestampSchema.describe("When the task's queue state last changed."),
  })
  .meta({ id: 'Task' });

const activitySchema = z.object({
  execution: z.object({ preparation: laneUsageSchema, analysis: laneUsageSchema, comparison: laneUsageSchema }),
  items: z.array(importSchema).describe('Active imports, with running ones first.'),
  tasks: z.array(taskSchema).describe('Running tasks, followed by queued tasks.'),
});

export type Task = z.output<typeof taskSchema>;
export type Activity = z.output<typeof activitySchema>;

export const systemRoutes = {
  health: defineRoute({
    method: 'GET',
    path: '/health',
    summary: 'Check that the gateway is running.',
    input: emptyInputSchema,
    output: z.object({ status: z.literal('ok') }),
    isPublic: true,
  }),
  ready: defineRoute({
    method: 'GET',
    path: '/ready',
    summary:
      'Check that the database, broker, archive and consumers are available. Otherwise returns 503 with the names of the unavailable components.',
    input: emptyInputSchema,
    output: z.object({ status: z.literal('ready') }),
    isPublic: true,
  }),
  getInfo: defineRoute({
    method: 'GET',
    path: '/api/info',
    summary: 'Get the effective settings and the component versions.',
    input: emptyInputSchema,
    output: z.object({
      preparation_workers: z.number(),
      analysis_workers: z.number(),
      import_workspace_bytes: z.number().describe('The scratch disk quota for preparation.'),
      analysis_workspace_bytes: z.number().describe('The scratch disk quota for analysis.'),
      scheduling: z.enum(SCHEDULING_MODES),
      processing_enabled: z.boolean(),
      tools: z.array(z.string()),
      access: z.enum(ACCESS_LEVELS).describe("The caller's access level."),
      token_required: z.boolean(),
      versions: z.object({ firmstack: z.string(), node: z.string(), ghidra: z.string().nullable() }),
    }),
  }),
  getActivity: defineRoute({
    method: 'GET',
    path: '/api/activity',
    summary: 'Get the running and queued tasks and the slot usage of each lane.',
    input: z.object({ limit: createLimitSchema(100) }),
    output: activitySchema,
  }),
  getEvents: defineRoute({
    method: 'GET',
    path: '/api/events',
    summary:
      'Stream server-sent events: `change` with `{kind, id}`; `resync` when any resource may have changed; and `progress` with `{kind, id, phase, done, total}` during an archive check, rebuild or garbage collection.',
    input: emptyInputSchema,
    output: 'text/event-stream',
  }),
  signIn: defineRoute({
    method: 'POST',
    path: '/api/session',
    summary: 'Exchange a token for a session cookie.',
    input: z.object({ token: z.string() }),
    output: z.object({ access: z.enum(ACCESS_LEVELS) }),
    isPublic: true,
  }),
  signOut: defineRoute({
    method: 'DELETE',
    path: '/api/session',
    summary: "End the cookie's session on every gateway, and clear the cookie.",
    input: emptyInputSchema,
    output: z.object({}),
    isPublic: true,
  }),
  getMetrics: defineRoute({
    method: 'GET',
    path: '/metrics',
    summary: 'Get the Prometheus metrics of the deployment and of this gateway process.',
    input: emptyInputSchema,
    output: 'text/plain',
  }),
  getOpenApi: defineRoute({
    method: 'GET',
    path: '/api/openapi.json',
    summary: 'Get this OpenAPI document.',
    input: emptyInputSchema,
    output: z.record(z.string(), z.unknown()),
  }),
};
