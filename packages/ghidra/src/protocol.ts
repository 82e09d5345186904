import type { RpcContract } from '@firmstack/runtime/rpc';
import { z } from 'zod';
import { analyzerFailuresSchema, summarySchema } from './outputs.ts';

const segmentSchema = z.object({
  /** A path inside `EngineOptions.dir`, the JVM's only writable directory. */
  file: z.string(),
  /** The absolute load address in hex, counted in bytes. If undefined, the segment is loaded at `raw.baseAddress`. */
  address: z.string().optional(),
});

/** A contiguous part of a raw image. */
export type Segment = z.input<typeof segmentSchema>;

const rawImageSchema = z.object({ language: z.string(), baseAddress: z.string(), segments: z.array(segmentSchema) });

/** Served by Adapter.java, one request at a time. */
export const ADAPTER_METHODS = {
  /** Runs the native demangler and decompiler on fixed inputs. */
  runSelfTest: {
    params: z.object({}),
    result: z.object({ demangled: z.string(), decompiled: z.string() }),
  },
  /** Loads a program and runs auto-analysis. The program stays open until `saveDatabase`. */
  analyzeProgram: {
    params: z.union([
      z.object({ file: z.string(), threadCount: z.int() }),
      z.object({ raw: rawImageSchema, threadCount: z.int() }),
    ]),
    result: z.object({ summary: summarySchema, analyzerFailures: analyzerFailuresSchema }),
  },
  /** Decompiles the open program into the inventory `file`. `timeoutSeconds` applies to each function. */
  writeInventory: {
    params: z.object({ file: z.string(), threadCount: z.int(), timeoutSeconds: z.int() }),
    result: z.void(),
  },
  /** Saves the open program as the GZF `file`, and closes it. */
  saveDatabase: { params: z.object({ file: z.string() }), result: z.void() },
  /** Opens the GZF `file` and returns its summary. */
  summarizeDatabase: { params: z.object({ file: z.string() }), result: summarySchema },
} satisfies RpcContract;

/** Served by the driver. */
export const DRIVER_METHODS = {
  /** Reports function counts during a request. `total` is 0 while it is unknown. */
  reportProgress: { params: z.object({ done: z.number(), total: z.number() }), result: z.void() },
} satisfies RpcContract;

export type AdapterMethod = keyof typeof ADAPTER_METHODS;
export type AdapterParams<Method extends AdapterMethod> = z.input<(typeof ADAPTER_METHODS)[Method]['params']>;
export type AdapterResult<Method extends AdapterMethod> = z.output<(typeof ADAPTER_METHODS)[Method]['result']>;
export type ProgressListener = (counts: z.input<typeof DRIVER_METHODS.reportProgress.params>) => void;
