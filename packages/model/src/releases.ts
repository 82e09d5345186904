import { FirmstackError } from './errors.ts';

export interface ReleaseName {
  product: string;
  version: string;
}

/** Escapes `@`, and `%` only where it looks like an escape sequence, so that ordinary labels are unchanged. */
const escapeLabel = (label: string) => label.replace(/%(?=40|25)/g, '%25').replaceAll('@', '%40');

const unescapeLabel = (label: string) => label.replace(/%(40|25)/g, decodeURIComponent);

/** Returns `product@version`, with `@` inside either label written as `%40`. Different releases get different ids. */
export const toReleaseId = ({ product, version }: ReleaseName) => `${escapeLabel(product)}@${escapeLabel(version)}`;

/** Returns every product that `reference` may refer to, whether it is a release id or has unescaped labels. */
export function listCandidateProducts(reference: string): string[] {
  const prefixes = Array.from(reference.matchAll(/(?<=\S.*)@/g), ({ index }) => reference.slice(0, index));
  return [...new Set(prefixes.flatMap((prefix) => [prefix, unescapeLabel(prefix)]))];
}

/** Finds the release whose id is `reference`, or else the only one whose unescaped `product@version` equals it. */
export function matchRelease<Release extends ReleaseName>(reference: string, releases: Release[]): Release | undefined {
  const idMatch = releases.find((release) => toReleaseId(release) === reference);
  if (idMatch) return idMatch;
  const matches = releases.filter(({ product, version }) => `${product}@${version}` === reference);
  if (matches.length <= 1) return matches[0];
  const ids = matches.map(toReleaseId).join(' or ');
  throw new FirmstackError('bad_request', `${JSON.stringify(reference)} names ${matches.length} releases. Use ${ids}.`);
}

export const RELEASE_STATES = ['ready', 'preparing', 'failed'] as const;
export type ReleaseState = (typeof RELEASE_STATES)[number];
