import type { RpcContract } from '@firmstack/runtime/rpc';
import { z } from 'zod';

export const storeSettingsSchema = z.object({
  database_url: z.string(),
  archive_dir: z.string(),
  archive_url: z.string().optional(),
});

/** Served by the comparison process. It commits the result itself, under the consumer's claim. */
export const PROCESS_METHODS = {
  runTask: {
    params: z.object({
      kind: z.enum(['comparison', 'signature_sync']),
      subject: z.string(),
      claim: z.object({ id: z.int(), attempt: z.int() }),
      settings: storeSettingsSchema,
    }),
    result: z.void(),
  },
} satisfies RpcContract;

/** Served by the consumer. */
export const CONSUMER_METHODS = {
  reportProgress: {
    params: z.object({ phase: z.string(), done: z.number(), total: z.number().nullable() }),
    result: z.void(),
  },
} satisfies RpcContract;

export type ComparisonTaskRequest = z.input<typeof PROCESS_METHODS.runTask.params>;
