import { getGlobalKey, type Link } from './summary.ts';

/**
 * Deduplicates equal links. Many functions reference the same callee, global or table, and one object for each
 * reference would take most of a comparison's memory.
 */
export class LinkInterner {
  /** For each global, the first and last address of its section. */
  readonly sectionByGlobal = new Map<string, [string, string]>();
  readonly #linkByAddress = new Map<string, Link>();

  readonly intern = (link: Link): Link => {
    if (!('address' in link)) return link;
    if (link.kind === 'global' && link.block)
      this.sectionByGlobal.set(getGlobalKey(link.address, link.isEnd), link.block);
    if (link.kind === 'table') for (const item of link.items) item[1] = this.intern(item[1]);
    const existingLink = this.#linkByAddress.get(link.address);
    if (existingLink && isSameLink(existingLink, link)) return existingLink;
    this.#linkByAddress.set(link.address, link);
    return link;
  };
}

function isSameLink(a: Link, b: Link): boolean {
  if (a.guessedValue !== b.guessedValue) return false;
  if (a.kind === 'function' && b.kind === 'function') return a.offset === b.offset;
  if (a.kind === 'global' && b.kind === 'global') return a.name === b.name && a.isEnd === b.isEnd;
  // Tables are compared in full, because the items of a jump table are labels in the function that uses it.
  return a.kind === 'table' && JSON.stringify(a) === JSON.stringify(b);
}
