import type { FileChangeKind, FunctionChange } from '@firmstack/model/comparisons';
import { getStateColor } from '../components/state-badge.tsx';

const STATUS_LETTERS: Record<FileChangeKind | FunctionChange, string> = {
  added: 'A',
  removed: 'D',
  modified: 'M',
  moved: 'R',
  unknown: '?',
  unchanged: '=',
};

/** Shows a change kind as the status letter that Git uses. */
export function ChangeMarker({ change }: { change: FileChangeKind | FunctionChange }) {
  return (
    <span
      role="img"
      aria-label={change}
      title={change}
      className="change-marker"
      style={{ '--marker-color': `var(--mantine-color-${getStateColor(change)}-light-color)` }}
    >
      {STATUS_LETTERS[change]}
    </span>
  );
}
