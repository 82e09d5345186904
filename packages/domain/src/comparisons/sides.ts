import type { Side } from '@firmstack/model';

export const getOppositeSide = (side: Side): Side => (side === 'from' ? 'to' : 'from');
