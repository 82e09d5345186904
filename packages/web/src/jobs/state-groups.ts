import type { Import } from '@firmstack/api';
import type { ImportState } from '@firmstack/model/imports';
import type { JobState } from '@firmstack/model/tasks';

interface StateGroup {
  imports: ImportState[];
  jobs: JobState[];
}

export const RUNNING_STATES: StateGroup = { imports: ['preparing', 'analyzing'], jobs: ['running'] };
export const QUEUED_STATES: StateGroup = { imports: ['queued', 'waiting_for_analysis'], jobs: ['queued'] };

const createStateGroup = (...states: (ImportState & JobState)[]): StateGroup => ({ imports: states, jobs: states });

/** The state groups that each option of the status filter includes. */
export const STATUS_FILTERS = {
  active: [RUNNING_STATES, QUEUED_STATES],
  running: [RUNNING_STATES],
  queued: [QUEUED_STATES],
  completed: [createStateGroup('completed')],
  failed: [createStateGroup('failed')],
  cancelled: [createStateGroup('cancelled')],
  all: [RUNNING_STATES, QUEUED_STATES, createStateGroup('completed', 'failed', 'cancelled')],
};

export const isImportActive = ({ state }: Pick<Import, 'state'>) =>
  [...RUNNING_STATES.imports, ...QUEUED_STATES.imports].includes(state);
