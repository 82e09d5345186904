import type {
  AddressPair,
  Entry,
  FileChangeKind,
  FileDifference,
  FunctionChange,
  Gap,
  Problem,
  Side,
} from '@firmstack/model';
import type { Generated } from 'kysely';
import type { Json, OptionalJson } from './columns.ts';

/** One import of a comparison side. A side lists its full imports, then its partial ones in installation order. */
export interface ComparisonLayer {
  id: string;
  name: string;
  snapshot: string;
  partial: boolean;
  /** The files that were analyzed as raw images. The snapshot does not mark them as programs. */
  raw: { path: string; architecture: string }[];
}

export interface ComparisonSides {
  from: ComparisonLayer[];
  to: ComparisonLayer[];
}

/** An entry with its path in the import that contains it. */
export type ImportedEntry = Entry & { importId: string };

export interface FileChangeRecord {
  differences: FileDifference[];
  from: ImportedEntry | null;
  to: ImportedEntry | null;
  gap: Gap | null;
}

type OnBothSides<Name extends string, Value> = Record<`${Side}_${Name}`, Value | null>;

export interface ComparisonTables {
  comparisons: OnBothSides<'inventory', number> &
    OnBothSides<'program', string> & {
      id: Generated<string>;
      key: string;
      sides: OptionalJson<ComparisonSides>;
      import_ids: string[] | null;
      state: Generated<'queued' | 'completed' | 'failed'>;
      counts: OptionalJson<Record<FileChangeKind | FunctionChange, number>>;
      error: OptionalJson<Problem>;
    };
  file_changes: {
    comparison_id: string;
    ordinal: number;
    program_ordinal: number | null;
    change: FileChangeKind;
    path: string;
    record: Json<FileChangeRecord>;
  };
  /** `*_path` is the program's path in the release, and `*_source` is its path in the import `*_import`. */
  program_pairs: OnBothSides<'path' | 'import' | 'source' | 'blake3', string> & {
    comparison_id: string;
    ordinal: number;
    change: FunctionChange;
  };
  function_pairs: OnBothSides<'address', string> & {
    comparison_id: string;
    ordinal: number;
    change: FunctionChange;
    confidence: number;
    reason: string;
    detail: string | null;
    counterparts: OptionalJson<AddressPair[]>;
  };
  /** When the analysis `new_id` has finished, it replaces `old_id` in every import. */
  analysis_upgrades: { old_id: string; new_id: string; error: OptionalJson<Problem> };
  /** Each import's `changed_at` at the time when its comparisons were last queued. */
  planned_imports: { import_id: string; changed_at: Date };
  /** The inventories whose function signatures have been computed, or have failed with `error`. */
  signed_inventories: { inventory_id: number; matched_count: number; error: OptionalJson<Problem> };
  signatures: { inventory_id: number; address: string };
}
