import type { Entry, ImportOptions, ImportState, JobState, Problem, Stage, Upload, Warning } from '@firmstack/model';
import type { Generated } from 'kysely';
import type { Json, OptionalJson } from './columns.ts';

/** `preparing` and `analyzing` are not stored. They are derived from the import's running tasks. */
export type StoredImportState = Exclude<ImportState, 'preparing' | 'analyzing'>;

export interface ImportTables {
  snapshots: { id: Generated<number>; blake3: string; entry_count: number; unreadable_count: number };
  entries: {
    snapshot_id: number;
    ordinal: number;
    dir: string;
    path: string;
    has_children: boolean;
    record: Json<Omit<Entry, 'path'>>;
  };
  /** Cached results: the output of `tool` for the blob `blake3` lies below `path` in the snapshot. */
  derivations: { blake3: string; tool: string; snapshot_id: number; path: string };
  imports: {
    id: string;
    serial: Generated<number>;
    name: string;
    blake3: string;
    size: number;
    product: string | null;
    version: string | null;
    options: Json<ImportOptions>;
    /** The name of the upload's spool directory. */
    request_id: string;
    state: Generated<StoredImportState>;
    /** Whether the next preparation ignores earlier extraction results. */
    reextract: Generated<boolean>;
    /** The hash of the extracted tree's snapshot, once it is indexed. */
    snapshot: string | null;
    /** The error of the last extraction upgrade, with the extractor `version` that failed. */
    upgrade_error: OptionalJson<Problem & { version: number }>;
    error: OptionalJson<Problem>;
    created_at: Generated<Date>;
    changed_at: Generated<Date>;
  };
  idempotency_keys: { key: string; import_id: string; uploads: Json<Upload[]> };
  stages: {
    import_id: string;
    name: Stage;
    output: string | null;
    version: number | null;
    has_gaps: boolean;
    warnings: Json<Warning[]>;
    finished_at: Generated<Date>;
  };
  jobs: {
    id: Generated<string>;
    serial: Generated<number>;
    tool: string;
    input: string;
    import_id: string | null;
    priority: number;
    automatic: boolean;
    state: Generated<Exclude<JobState, 'running'>>;
    profile: string | null;
    output: string | null;
    reused: Generated<boolean>;
    error: OptionalJson<Problem>;
    created_at: Generated<Date>;
    changed_at: Generated<Date>;
  };
}
