import { ENTRY_STATUSES, ENTRY_TYPES, MEDIA_KINDS } from '@firmstack/model';
import type { RpcContract } from '@firmstack/runtime/rpc';
import { z } from 'zod';

// The parser process reads untrusted input and may be compromised, so the schemas of its messages are strict.

/** Matches NUL, and a path component that is empty, `.` or `..`. */
const INVALID_PATH_PATTERN = /\0|(?:^|\/)\.{0,2}(?:\/|$)/;

const pathSchema = z.string().refine((path) => path === '' || !INVALID_PATH_PATTERN.test(path), 'Invalid entry path');
const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
const byteCountSchema = z.int().nonnegative();
const stringRecordSchema = z.record(z.string(), z.string());

const entrySchema = z.strictObject({
  path: pathSchema,
  type: z.enum(ENTRY_TYPES),
  size: byteCountSchema,
  status: z.enum(ENTRY_STATUSES),
  mode: z.int().min(0).max(0o7777).optional(),
  uid: z.int().optional(),
  gid: z.int().optional(),
  blake3: hashSchema.optional(),
  linkTarget: z.string().optional(),
  device: z.string().optional(),
  format: z.string().optional(),
  header: stringRecordSchema.optional(),
  xattrs: stringRecordSchema.optional(),
  program: z.strictObject({ format: z.enum(['elf', 'pe', 'macho']), architecture: z.string() }).optional(),
  media: z.enum(MEDIA_KINDS).optional(),
});

/** `ExtentValidator` checks each `file`, since that needs the request and the file system. */
const contentSchema = z.strictObject({
  blake3: hashSchema,
  size: byteCountSchema,
  extents: z.array(
    z.strictObject({ offset: byteCountSchema, length: byteCountSchema, file: z.string(), fileOffset: byteCountSchema }),
  ),
});

const resultPartSchema = z.strictObject({
  entries: z.array(entrySchema),
  contents: z.array(contentSchema),
  warnings: z.array(z.strictObject({ code: z.string(), path: pathSchema, message: z.string() })),
  containers: z.array(
    z.strictObject({ path: pathSchema, blake3: hashSchema, complete: z.boolean(), reused: z.boolean() }),
  ),
  internalErrors: z.array(z.strictObject({ path: pathSchema, stack: z.string() })),
});

/** Served by the parser process. */
export const PARSER_METHODS = {
  /** Responds once the process has loaded its modules. */
  ping: { params: z.void(), result: z.void() },
  /** Responds after the last `addResultPart`. The parameters are those of `ExtractRequest`. */
  extract: {
    params: z.strictObject({
      file: z.string(),
      size: byteCountSchema,
      blake3: z.string(),
      scratchDir: z.string(),
      limitBytes: z.number(),
      cpuCount: z.number(),
      luksKeysBase64: z.array(z.base64()),
      limits: z.record(z.string(), z.number()).optional(),
      isReuseEnabled: z.boolean(),
    }),
    result: z.void(),
  },
} satisfies RpcContract;

/** Served by the parent process during an `extract` call. Compiled schemas validate a large tree five times as fast. */
export const PARENT_METHODS = {
  reportProgress: { params: z.strictObject({ done: byteCountSchema }), result: z.void() },
  addLeaves: { params: z.compile(z.array(contentSchema)), result: z.void() },
  isAlreadyExtracted: { params: z.strictObject({ blake3: hashSchema }), result: z.boolean() },
  /** A result is sent in parts, so that neither process blocks on serializing or parsing one huge line. */
  addResultPart: { params: z.compile(resultPartSchema), result: z.void() },
} satisfies RpcContract;

export type ParserRequest = z.input<typeof PARSER_METHODS.extract.params>;
