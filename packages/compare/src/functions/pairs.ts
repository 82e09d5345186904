import type { AddressPair, FunctionChange } from '@firmstack/model';

/** Why two functions were paired. Added and removed functions have the reason `unmatched`. */
export type MatchReason = 'symbol' | 'code' | 'shape' | 'references' | 'neighbours' | 'similarity' | 'unmatched';

interface FunctionSide {
  address: string;
  name: string;
}

export interface FunctionPair {
  from: FunctionSide | null;
  to: FunctionSide | null;
  change: FunctionChange;
  /** From 0 to 1: the confidence in the pairing or, for an unmatched function, in the absence of a counterpart. */
  confidence: number;
  reason: MatchReason;
  /** A short description of what differs or could not be checked. */
  detail?: string;
  /**
   * The addresses in both programs of the functions and globals that either side references, with null for a missing
   * counterpart. Set for `diffCode`, on pairs that are not `unchanged`.
   */
  counterparts?: AddressPair[];
}
