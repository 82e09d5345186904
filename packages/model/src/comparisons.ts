import { ENTRY_STATUSES } from './entries.ts';

/** `from` is the older side of a comparison, and `to` the newer. */
export const SIDES = ['from', 'to'] as const;
export type Side = (typeof SIDES)[number];

export const FILE_CHANGES = ['added', 'removed', 'modified', 'moved', 'unknown'] as const;
export type FileChangeKind = (typeof FILE_CHANGES)[number];

export const FUNCTION_CHANGES = ['unchanged', 'modified', 'added', 'removed', 'unknown'] as const;
export type FunctionChange = (typeof FUNCTION_CHANGES)[number];

export const GAP_STATUSES = [...ENTRY_STATUSES, 'partial', 'unrecognised'] as const;

/** Why a file change is `unknown`: an incomplete or unrecognized entry at or above its path, or a partial side. */
export interface Gap {
  side: Side;
  path: string;
  status: (typeof GAP_STATUSES)[number];
}

/** The addresses of one function or global in both programs. Null means that the side has no counterpart. */
export type AddressPair = [from: string | null, to: string | null];

/** The page size limit for function pairs that include their C diffs. */
export const MAX_PAIRS_WITH_CODE = 100;
