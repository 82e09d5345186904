import type { Import } from '@firmstack/api';
import { Fragment } from 'react';
import { useActivity } from '../api/server-status.ts';
import { TextLink } from '../components/text-link.tsx';
import { ElapsedTime } from '../components/time.tsx';
import { formatCount, formatQuantity } from '../format.ts';
import { isImportActive, RUNNING_STATES } from '../jobs/state-groups.ts';
import { TaskProgress } from '../jobs/task-progress.tsx';
import { formatWaitReason } from '../jobs/wait-reasons.ts';
import { getFilesUrl, getImportUrl, getProgramsUrl } from '../urls.ts';

/** Shows an import's progress, its wait reason or its result, depending on its state. */
export function ImportProgress({ importRecord, isCompact }: { importRecord: Import; isCompact?: boolean }) {
  const { id, state, programs, error } = importRecord;
  const activity = useActivity().data;
  // Prefer the progress from `getActivity`, which is polled every second. `importRecord` can come from `listReleases`,
  // which is not polled.
  const { progress } =
    activity?.items.find((activeImport) => activeImport.id === id && activeImport.state === state) ?? importRecord;
  const queuedTask = activity?.tasks.find(
    (task) => task.import_id === id && task.kind !== 'job' && task.state === 'queued',
  );
  const isRunning = RUNNING_STATES.imports.includes(state);
  return (
    <>
      {isRunning && (
        <TaskProgress progress={progress} unit={state === 'analyzing' ? 'functions' : 'files'} isCompact={isCompact} />
      )}
      {state === 'analyzing' && !isCompact && (
        <div className="text-dimmed numeric">
          {formatCount(programs.done)} of {formatQuantity(programs.selected, 'program')} done
        </div>
      )}
      {isImportActive(importRecord) && !isRunning && (
        <div className="text-dimmed">
          {queuedTask ? formatWaitReason(queuedTask.waiting_for) : 'In the queue'} ·{' '}
          <ElapsedTime since={progress.updated_at} />
        </div>
      )}
      {!isImportActive(importRecord) && importRecord.tree && (
        <ImportResult importRecord={importRecord} tree={importRecord.tree} />
      )}
      {error && (
        <div className="text-error wrap-anywhere">
          {isImportActive(importRecord) && 'Last attempt: '}
          {error.message}
        </div>
      )}
    </>
  );
}

function ImportResult({
  importRecord: { id, programs, warnings },
  tree,
}: {
  importRecord: Import;
  tree: NonNullable<Import['tree']>;
}) {
  const problems = [
    { count: tree.unreadable, text: `${formatCount(tree.unreadable)} unreadable`, to: getImportUrl(id) },
    { count: programs.failed, text: `${formatQuantity(programs.failed, 'program')} failed`, to: getProgramsUrl(id) },
    { count: warnings.length, text: formatQuantity(warnings.length, 'warning'), to: getImportUrl(id) },
  ];
  return (
    <div className="text-dimmed">
      <TextLink to={getFilesUrl(id)}>{formatQuantity(tree.entries, 'entry', 'entries')}</TextLink>
      {programs.found > 0 && (
        <>
          {' · '}
          <TextLink to={getProgramsUrl(id)}>
            {formatCount(programs.done)} of {formatQuantity(programs.found, 'program')} analyzed
          </TextLink>
        </>
      )}
      {problems.map(
        ({ count, text, to }) =>
          count > 0 && (
            <Fragment key={text}>
              {' · '}
              <TextLink to={to}>
                <span className="text-warning">{text}</span>
              </TextLink>
            </Fragment>
          ),
      )}
    </div>
  );
}
