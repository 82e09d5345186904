import type { FunctionStatus, NameOrigin, NameSource } from '@firmstack/model';

/** The function from which a name or a note was inferred. */
interface Inference {
  analysis_id: string;
  address: string;
  origin: NameOrigin;
  confidence: number;
}

export interface NameTables {
  function_names: { program: string; address: string; name: string | null; note: string | null };
  /** The programs whose names have no root in the archive yet. A gateway writes those roots at startup. */
  unarchived_names: { program: string };
  named_functions: {
    analysis_id: string;
    inventory_id: number;
    ordinal: number;
    address: string;
    size: number;
    status: FunctionStatus;
    original_name: string;
    name: string;
    name_source: NameSource;
    name_from: Inference | null;
    note: string | null;
    note_from: Inference | null;
  };
}
