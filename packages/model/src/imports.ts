export const IMPORT_STATES = [
  'queued',
  'preparing',
  'waiting_for_analysis',
  'analyzing',
  'completed',
  'failed',
  'cancelled',
] as const;
export type ImportState = (typeof IMPORT_STATES)[number];

export const STAGES = ['retain', 'extract', 'media', 'analyze', 'index'] as const;
export type Stage = (typeof STAGES)[number];

/** The load parameters of a program that has no header. */
export interface RawImage {
  language: string;
  baseAddress: string;
}

/** The options that were sent with an upload. */
export interface ImportOptions {
  product: string | null;
  version: string | null;
  partial: boolean;
  /** The programs to analyze. An array contains path globs. */
  analyze: 'all' | 'none' | string[];
  media: boolean;
  /** Set if the uploaded file itself is analyzed as a raw image. */
  raw: RawImage | null;
}

export interface Upload {
  id: string;
  name: string;
  blake3: string;
  size: number;
}

export const STAGE_STATES = ['pending', 'running', 'completed', 'skipped', 'failed', 'cancelled'] as const;
export type StageState = (typeof STAGE_STATES)[number];

export const PROGRAM_STATES = ['skipped', 'queued', 'analyzing', 'completed', 'failed', 'cancelled'] as const;
export type ProgramState = (typeof PROGRAM_STATES)[number];
