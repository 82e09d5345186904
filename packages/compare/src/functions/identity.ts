import { FirmstackError, type FunctionRecord } from '@firmstack/model';

const IDENTITY_VERSION = 1;

/** The object at an address. Addresses are lower-case hex without leading zeros. */
export type Target = {
  address: string;
  /** Set if the address is an immediate in a fixed-address program, and so may be an ordinary number. */
  guessed?: true;
} & (
  | {
      kind: 'label';
      /** The index of the target instruction, which is in the same function. */
      index: number;
    }
  | { kind: 'function'; entry: string; offset: number }
  | { kind: 'import'; name: string }
  | { kind: 'string'; text: string }
  /** Read-only bytes that an instruction loads. */
  | { kind: 'constant'; bytes: string }
  /**
   * Read-only data of estimated `size`. `head` is its first bytes in hex and `digest` is its hash, both with zeros in
   * place of the pointers. `items` are the pointers' targets, each with its byte offset `at`.
   */
  | { kind: 'table'; size: number; head: string; digest: string; items: (Target & { at: number })[] }
  /** Data identified only by its address: writable data, or the `end` of a table. `block` is its section's range. */
  | { kind: 'global'; name?: string; end?: true; block?: [string, string] }
  /** Code that belongs to no function. */
  | { kind: 'stray' }
  /** A `guessed` address that is probably a constant: inside a function, or at a page boundary and never accessed. */
  | { kind: 'number' }
);

export type Reference = Target & {
  /** The index of the instruction. */
  at: number;
  /** The literal or GOT slot from which the address was loaded. */
  via?: string;
};

/** The data that the Ghidra adapter's Identity.java records about one function. */
export interface Identity {
  version: number;
  /** One line for each instruction, in address order, without symbols. Empty for a stub that jumps to an import. */
  instructions: string;
  /** The index of the first instruction to run. */
  entry: number;
  /** In order of `at`. */
  references: Reference[];
  /** Ascending indexes of the instructions whose immediate is part of an address (a page, a low half, an offset). */
  pieces: number[];
  /** Strings whose pointer precedes a pointer to this function, as in a command table. */
  captions: string[];
  /** A digest of each adjacent range of orphan code: executable bytes that belong to no function. */
  loose?: string[];
  /** The function reaches code that Ghidra did not disassemble. */
  incomplete?: true;
}

export function getIdentity(record: Pick<FunctionRecord, 'name' | 'identity'>): Identity | undefined {
  const identity = record.identity as Identity | null | undefined;
  if (identity === null || identity === undefined) return undefined;
  if (identity.version === IDENTITY_VERSION) return identity;
  throw new FirmstackError(
    'incompatible_analysis',
    `${record.name} was analyzed by another version of Firmstack's Ghidra adapter. Analyze the program again.`,
  );
}
