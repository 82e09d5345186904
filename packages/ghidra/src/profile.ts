import { hashBlake3, normalizeAddress, type RawImage } from '@firmstack/model';
import type { Toolchain } from './toolchain.ts';

/** The inputs, besides the program, that determine an analysis's output. Resource limits and paths are excluded. */
export interface AnalysisProfile {
  /** The hash of the other fields. */
  id: string;
  tool: 'ghidra';
  version: string;
  revision: string;
  adapterVersion: number;
  settings: { analyzers: 'default'; raw?: RawImage };
}

/**
 * Increment it when the Java adapter or the driver gives a different output for the same input. Programs are then
 * analyzed again for a comparison. A golden test fails when the output changes and this version does not.
 */
export const ADAPTER_VERSION = 2;

export function getAnalysisProfile({ ghidra }: Toolchain, raw?: RawImage): AnalysisProfile {
  const profile = {
    tool: 'ghidra',
    version: ghidra.version,
    revision: ghidra.revision,
    adapterVersion: ADAPTER_VERSION,
    settings: { analyzers: 'default', ...(raw && { raw: normalizeRawImage(raw) }) },
  } as const;
  return { id: hashBlake3(JSON.stringify(profile)), ...profile };
}

/** Normalizes `baseAddress`, so that `0x08000000` and `8000000` give the same profile. */
export function normalizeRawImage({ language, baseAddress }: RawImage): RawImage {
  return { language, baseAddress: normalizeAddress(baseAddress) };
}
