import { SCHEDULING_MODES } from '@firmstack/model';
import { z } from 'zod';
import {
  booleanSchema,
  createDurationSchema,
  createIntegerSchema,
  createSizeSchema,
  createUrlSchema,
  textListSchema,
  textSchema,
} from './value-schemas.ts';

const toolSchema = z.strictObject({
  command: z.union(
    [textSchema.transform((program): [string] => [program]), z.tuple([textSchema], z.string())],
    'must be a program, or a list of a program and its arguments',
  ),
  version: z.union([textSchema, z.number().transform(String)], 'must be a string'),
  settings: z.record(z.string(), z.json()).default({}),
  readable: textListSchema.default([]),
  lane: z.enum(['preparation', 'analysis']).default('preparation'),
  automatic: booleanSchema.default(false),
  timeout: createDurationSchema(1).prefault('1h'),
});

export type ToolSettings = z.output<typeof toolSchema>;

/** All settings. Sizes parse to bytes and durations to milliseconds. docs/settings.md is generated from this. */
export const settingsSchema = z.strictObject({
  host: textSchema.default('127.0.0.1').describe('Address that the gateway listens on.'),
  port: createIntegerSchema(0, 65535).default(8080).describe('Port that the gateway listens on.'),
  published_host: textSchema
    .optional()
    .describe(
      'Host address that a container publishes the gateway on. If it is loopback, clients on that host need no token.',
    ),
  token: textSchema
    .optional()
    .describe('Bearer token. Generated at first start if the gateway is reachable beyond loopback.'),
  read_token: textSchema
    .optional()
    .describe('Bearer token for read-only access. If it is set, clients need a token even on loopback.'),
  log_level: z.enum(['debug', 'info', 'warn', 'error']).default('info').describe('Minimum severity that is logged.'),

  data_dir: textSchema
    .default('data')
    .describe('Default parent of the directories below. Also stores the private Postgres and RabbitMQ.'),
  spool_dir: textSchema
    .optional()
    .describe('Directory for uploads that are not yet archived. Default: `spool` in `data_dir`.'),
  failed_dir: textSchema
    .optional()
    .describe('Directory for uploads that could not be archived. Default: `failed` in `data_dir`.'),
  done_dir: textSchema
    .optional()
    .describe('If set, an archived upload is moved to this directory instead of being deleted.'),
  archive_dir: textSchema.optional().describe('Directory of the archive. Default: `archive` in `data_dir`.'),
  archive_url: createUrlSchema(/^(s3|https?)$/, 's3://bucket/prefix')
    .optional()
    .describe('URL of S3-compatible storage to use for the archive instead of `archive_dir`.'),
  scratch_dir: textSchema
    .optional()
    .describe('Directory for the temporary files of running tasks. Default: `scratch` in `data_dir`.'),
  checkpoint_dir: textSchema
    .optional()
    .describe('If set, completed program exports are kept here for recovery. It can be deleted while no task runs.'),
  database_url: createUrlSchema(/^postgres(ql)?$/, 'postgres://user:password@host/firmstack')
    .optional()
    .describe('URL of an existing Postgres to use instead of the private one.'),
  amqp_url: createUrlSchema(/^amqps?$/, 'amqp://user:password@host')
    .optional()
    .describe('URL of an existing RabbitMQ to use instead of the private one.'),

  queue_capacity: createIntegerSchema(1, 1_000_000)
    .default(1000)
    .describe('Maximum number of imports awaiting preparation. Further uploads get HTTP 503.'),
  max_upload_bytes: createSizeSchema(1).prefault('1TiB').describe('Maximum size of an uploaded file.'),
  download_hosts: textListSchema
    .default([])
    .describe('Hosts that an import may be downloaded from. Applies to redirects too.'),
  luks_key_files: textListSchema
    .default([])
    .describe('Files that each contain one passphrase or key to try on LUKS volumes.'),

  scheduling: z
    .enum(SCHEDULING_MODES)
    .default('governed')
    .describe('`governed` adjusts slots and scratch quotas to the load and the machine; `static` keeps them fixed.'),
  preparation_workers: createIntegerSchema(1, 8)
    .optional()
    .describe('Slots of a preparation consumer. Default: 1, and the governor may add more. Alias: `FS_WORKERS`.'),
  analysis_workers: createIntegerSchema(1, 8)
    .optional()
    .describe('Slots of an analysis consumer. Default: 2, and the governor may add more.'),
  archive_reserve_bytes: createSizeSchema(1)
    .optional()
    .describe('Free archive space below which the governor starts no task. Default: 1 GiB, or 5% of the disk if less.'),
  workspace_bytes: createSizeSchema(1)
    .optional()
    .describe('Total scratch space of all slots. Default: 64 GiB, or half of the free disk space if less.'),
  max_heap: createSizeSchema(64)
    .optional()
    .describe("JVM heap limit of each Ghidra analysis. Default: derived from the program's size."),
  max_cpu: createIntegerSchema(1, 256)
    .optional()
    .describe("Decompiler processes of each Ghidra analysis. Default: derived from the host's core count."),
  analysis_timeout: createDurationSchema(1)
    .optional()
    .describe("Timeout for one program's auto-analysis. Default: derived from the program's size."),
  function_timeout: createDurationSchema(1000).prefault('60s').describe('Timeout for decompiling one function.'),
  warm_ghidra: booleanSchema
    .default(true)
    .describe('If false, a slot starts Ghidra at its first analysis instead of at startup, which saves memory.'),
  shutdown_grace: createDurationSchema()
    .prefault('20s')
    .describe('Time that running tasks get to finish after a stop signal, before they are requeued.'),
  lease_duration: createDurationSchema(500)
    .prefault('20s')
    .describe("Time after a consumer's last lease renewal at which its task is requeued."),
  processing_enabled: booleanSchema
    .default(true)
    .describe('If false, jobs and their automatic submission are paused. Imports still run.'),
  tools: z
    .record(z.string().regex(/^[\w.-]+$/), toolSchema, 'must map names of letters, digits, "_", "." and "-" to tools')
    .default({})
    .describe('External [tools](tools.md), by name.'),
  sandbox: z
    .enum(['bubblewrap', 'landlock', 'none'])
    .default('bubblewrap')
    .describe(
      'Mechanism that [confines tools](tools.md#confinement). Use `landlock` in containers; `none` disables it.',
    ),
  sandbox_readable: textListSchema
    .default([])
    .describe(
      "Additional paths that all tools may read, such as ffmpeg's libraries. Each tool also has its own `readable`.",
    ),
});

export type Settings = z.output<typeof settingsSchema>;
