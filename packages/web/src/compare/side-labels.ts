import type { Side } from '@firmstack/model/comparisons';

/** The display names of the two sides of a comparison. */
export type SideLabels = Record<Side, string>;
