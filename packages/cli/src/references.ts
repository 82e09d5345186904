import type { Import, Release } from '@firmstack/api';
import { isUuid } from '@firmstack/model/ids';
import { listCandidateProducts, matchRelease } from '@firmstack/model/releases';
import type { Connection } from './connection.ts';
import { AmbiguousReferenceError, createNotFoundError } from './errors.ts';

export async function findRelease(connection: Connection, reference: string): Promise<Release | undefined> {
  const candidates = await Array.fromAsync(listCandidateProducts(reference), (product) =>
    connection.listItems('listReleases', { product }),
  );
  return matchRelease(reference, candidates.flat());
}

/** Returns the imports that match `reference`, newest first. */
async function findImports(connection: Connection, reference: string): Promise<Import[]> {
  if (isUuid(reference)) return [await connection.call('getImport', { id: reference })];
  const release = await findRelease(connection, reference);
  if (release) return release.imports.toSorted((a, b) => b.created_at.localeCompare(a.created_at));
  return (await connection.listItems('listImports', { q: reference })).filter(({ name }) => name === reference);
}

/**
 * Returns the import that `reference` (an id, a release or a file name) identifies. Several matches with the same hash
 * are interchangeable for reading. Commands that modify the import set `requireUnique`, which rejects those too.
 */
export async function resolveImport(connection: Connection, reference: string, { requireUnique = false } = {}) {
  const matches = await findImports(connection, reference);
  const preferredMatch = matches.find(({ snapshot }) => snapshot) ?? matches[0];
  if (!preferredMatch) {
    throw createNotFoundError(`There is no import or release "${reference}". \`firmstack status\` lists the imports.`);
  }
  const isUnambiguous = requireUnique
    ? matches.length === 1
    : matches.every(({ blake3 }) => blake3 === preferredMatch.blake3);
  if (isUnambiguous) return preferredMatch;
  const choices = matches.map(({ id, name, created_at }) => `${id}  ${created_at}  ${name}`);
  throw new AmbiguousReferenceError(
    `"${reference}" matches ${matches.length} imports. Specify one by its id.`,
    choices,
  );
}

export const resolveImports = (connection: Connection, references: string[], options?: { requireUnique: boolean }) =>
  Array.fromAsync(references, (reference) => resolveImport(connection, reference, options));
