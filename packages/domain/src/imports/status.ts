import {
  type ImportState,
  type Problem,
  type Progress,
  STAGES,
  type Stage,
  type StageState,
  type Warning,
} from '@firmstack/model';
import type { ImportOverview } from './overview.ts';
import { findStage } from './stage-results.ts';

interface StageStatus {
  name: Stage;
  state: StageState;
  output: string | null;
}

export type TimedProgress = Pick<Progress, 'phase' | 'done' | 'total'> & { updatedAt: Date };

const isRunning = (state: ImportState) => state === 'preparing' || state === 'analyzing';

/** Returns the error that failed the import, or else the last error of a task that will be retried. */
export function getImportError({ error, tasks }: ImportOverview): Problem | null {
  return error ?? tasks.find((task) => task.last_error)?.last_error ?? null;
}

export function listImportWarnings(overview: ImportOverview): Warning[] {
  const { upgrade_error: error } = overview;
  const warnings = STAGES.flatMap((name) => findStage(overview, name)?.warnings ?? []);
  return error ? [{ code: error.code, path: '', message: error.message }, ...warnings] : warnings;
}

export function listStageStatuses(overview: ImportOverview): StageStatus[] {
  const { current_state: state, options, programs } = overview;
  const hasNothingToAnalyze = programs.selected === 0 && (state === 'completed' || options.analyze === 'none');
  const isSkipped = (name: Stage) =>
    name === 'media' ? !options.media : ['analyze', 'index'].includes(name) && hasNothingToAnalyze;
  const nextStage = STAGES.find((name) => !findStage(overview, name) && !isSkipped(name));
  // `retain` and `extract` run as one step of a preparation.
  const isCurrent = (name: Stage) => name === nextStage || (name === 'extract' && nextStage === 'retain');
  const nonRunningState = state === 'failed' || state === 'cancelled' ? state : 'pending';
  const currentStageState = isRunning(state) ? 'running' : nonRunningState;
  return STAGES.map((name) => {
    const result = findStage(overview, name);
    if (result) return { name, state: 'completed', output: result.output };
    return { name, state: isSkipped(name) ? 'skipped' : isCurrent(name) ? currentStageState : 'pending', output: null };
  });
}

/** During analysis, `done` and `total` count functions, and `total` grows as each program's count becomes known. */
export function getImportProgress({
  current_state: state,
  tasks,
  programs,
  changed_at,
}: ImportOverview): TimedProgress {
  const runningTasks = isRunning(state) ? tasks : [];
  const [latestTask] = runningTasks;
  const updatedAtMs = Math.max(changed_at.getTime(), latestTask?.progress_at ? Date.parse(latestTask.progress_at) : 0);
  const phase = latestTask ? (latestTask.progress?.phase ?? 'starting') : state;
  const phaseAndTime = { phase, updatedAt: new Date(updatedAtMs) };
  if (state === 'queued' || state === 'preparing') {
    return { ...phaseAndTime, done: latestTask?.progress?.done ?? 0, total: latestTask?.progress?.total ?? null };
  }
  const sumFunctionCounts = (field: keyof NonNullable<Progress['functions']>) =>
    runningTasks.reduce((total, task) => total + (task.progress?.functions?.[field] ?? 0), programs.functions);
  return { ...phaseAndTime, done: sumFunctionCounts('done'), total: sumFunctionCounts('total') };
}
