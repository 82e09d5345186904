import { mkdirSync, statfsSync } from 'node:fs';
import { GiB } from '@firmstack/model';
import type { Config } from './load.ts';

/** The scratch quota of one slot in each lane under static scheduling. */
interface ScratchQuotas {
  analysisBytes: number;
  preparationBytes: number;
}

/** Divides `workspaceBytes` among the slots. The preparation slots share what the analysis slots leave. */
export function divideWorkspace(
  workspaceBytes: number,
  workers: { preparation: number; analysis: number },
): ScratchQuotas {
  const analysisBytes = Math.min(6 * GiB, Math.floor(workspaceBytes / (workers.analysis + 2)));
  const preparationBytes = Math.floor((workspaceBytes - analysisBytes * workers.analysis) / workers.preparation);
  return { analysisBytes, preparationBytes };
}

export function getScratchQuotas(config: Config) {
  const workers = { preparation: config.preparation_workers, analysis: config.analysis_workers };
  const workspaceBytes = config.workspace_bytes ?? getDefaultWorkspaceBytes(config.scratch_dir);
  // Bounds of the governor's reservations. All slots can run at once with `minBytes` each, and `firstAttemptMaxBytes`
  // leaves `minBytes` for each analysis slot.
  const minBytes = Math.min(
    6 * GiB,
    Math.floor(workspaceBytes / (config.preparation_max_slots + config.analysis_max_slots + 2)),
  );
  const governed = {
    workspaceBytes,
    minBytes,
    firstAttemptMaxBytes: workspaceBytes - minBytes * config.analysis_workers,
  };
  return { ...divideWorkspace(workspaceBytes, workers), governed };
}

function getDefaultWorkspaceBytes(scratchDir: string): number {
  mkdirSync(scratchDir, { recursive: true, mode: 0o700 });
  const { bavail, bsize } = statfsSync(scratchDir);
  return Math.min(64 * GiB, Math.floor((bavail * bsize) / 2));
}
