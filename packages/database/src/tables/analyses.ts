import type { FunctionStatus, Problem, RawImage } from '@firmstack/model';
import type { ColumnType, Generated } from 'kysely';
import type { Json, OptionalJson } from './columns.ts';

export interface AnalysisTables {
  profiles: { id: string; description: Json<{ version: string }>; announced_at: Date };
  inventories: {
    id: Generated<number>;
    /** The hash of the snapshot of the analysis's output files. */
    output: string;
    /** The hash of `functions.ndjson`. */
    blake3: string;
    /** The hash of the Ghidra database export. */
    gzf: string;
    language: string;
    function_count: number;
    /** The number of functions without decompiled C code. */
    gap_count: number;
    analyzer_failures: ColumnType<{ analyzer: string; error: string }[], string | undefined, never>;
  };
  functions: {
    inventory_id: number;
    ordinal: number;
    record_offset: number;
    record_length: number;
    size: number;
    named: boolean;
    address: string;
    name: string;
    status: FunctionStatus;
    /** The referenced strings, one per line. */
    strings: string;
    code: string | null;
  };
  analyses: {
    id: Generated<string>;
    program: string;
    profile: string;
    raw: Json<RawImage | null>;
    /** The hash of the output snapshot, while it is in the archive but not indexed yet. */
    saved_output: string | null;
    inventory_id: number | null;
    created_at: Generated<Date>;
  };
  programs: {
    id: Generated<number>;
    import_id: string;
    path: string;
    blake3: string;
    size: number;
    format: string;
    architecture: string;
    raw: Json<RawImage | null>;
    stock: boolean;
    /** `selected`: analysis was requested, but `analysis_id` is not set yet. `waiting`: its analysis has a task. */
    state: 'skipped' | 'selected' | 'waiting' | 'completed' | 'failed' | 'cancelled';
    analysis_id: string | null;
    reused: Generated<boolean>;
    error: OptionalJson<Problem>;
  };
  checkpoints: { key: string; manifest: Json<unknown>; created_at: Generated<Date> };
}
