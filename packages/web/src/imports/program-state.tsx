import type { Program } from '@firmstack/api';
import { StateBadge } from '../components/state-badge.tsx';

export const canQueueAnalysis = ({ state }: Pick<Program, 'state'>) =>
  ['skipped', 'failed', 'cancelled'].includes(state);

export function ProgramStateBadge({ program: { state } }: { program: Pick<Program, 'state'> }) {
  return <StateBadge state={state} label={state === 'skipped' ? 'Not chosen' : undefined} />;
}
