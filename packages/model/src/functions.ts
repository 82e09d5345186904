export const FUNCTION_STATUSES = ['ok', 'timed_out', 'failed'] as const;
export type FunctionStatus = (typeof FUNCTION_STATUSES)[number];

/** One line of an analysis's inventory, `functions.ndjson`, which is sorted by address. Addresses are lowercase hex. */
export interface FunctionRecord {
  address: string;
  name: string;
  /** Whether the name is a symbol of the program, as opposed to one that Ghidra generated from the address. */
  named: boolean;
  size: number;
  /** The C prototype, not the hash of `identity`. */
  signature: string;
  status: FunctionStatus;
  /** The reason why `code` is null. */
  error?: string;
  code: string | null;
  disassembly: string;
  callers: string[];
  callees: string[];
  strings: string[];
  /** The features for function matching. `@firmstack/compare` defines and reads them. */
  identity: unknown;
}

/** The fields of a function that matching reads. */
export type MatchableFunction = Pick<FunctionRecord, 'address' | 'name' | 'named' | 'status' | 'identity'>;

/** The source of a function's displayed name. */
export const NAME_SOURCES = ['user', 'inferred', 'symbol', 'generated'] as const;
export type NameSource = (typeof NAME_SOURCES)[number];

/** Where an inferred name was first defined. */
export const NAME_ORIGINS = ['user', 'symbol'] as const;
export type NameOrigin = (typeof NAME_ORIGINS)[number];
