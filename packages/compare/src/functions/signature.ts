import { hashBlake3 } from '@firmstack/model';
import type { FunctionSummary, Link } from './summary.ts';

/** Unrelated getters and wrappers with fewer instructions often have equal code. */
const MIN_DISTINCTIVE_INSTRUCTIONS = 12;
/** The size of a table is an estimate that relinking can change, so only a prefix is hashed. */
const TABLE_PREFIX_BYTES = 16;

interface Signature {
  /** A 16-digit hex hash of the instructions, constants, strings and imports. Callees and globals do not affect it. */
  exact: string;
  /** False if the function is so small that an equal hash is likely to be coincidence. */
  distinctive: boolean;
}

export function getSignature({ exactHash, links, instructionCount }: FunctionSummary): Signature {
  const tablePrefixes = links.map(getTablePrefix).join('');
  return {
    exact: tablePrefixes === '' ? exactHash : hashBlake3(exactHash + tablePrefixes).slice(0, 16),
    distinctive: instructionCount >= MIN_DISTINCTIVE_INSTRUCTIONS,
  };
}

function getTablePrefix(link: Link): string {
  if (link.kind !== 'table') return '';
  const items = link.items.map(([offset, item]) =>
    offset < TABLE_PREFIX_BYTES && item.kind === 'content' ? item.content : '',
  );
  return link.head.slice(0, 2 * TABLE_PREFIX_BYTES).replace(/0+$/, '') + items.join('');
}
