/**
 * Increment it when the extractor produces a different tree for the same bytes. Stored trees with a lower version are
 * then extracted again. A golden test fails when the output changes and this version does not.
 */
export const EXTRACTOR_VERSION = 3;

/**
 * Increment it when the function matcher produces different pairs for the same inventories. A golden test checks this.
 */
export const MATCHER_VERSION = 1;

/** Increment it when the file comparison produces different rows for the same two trees. A golden test checks this. */
export const FILE_COMPARISON_VERSION = 2;
