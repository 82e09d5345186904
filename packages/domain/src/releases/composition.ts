import { compareVersions } from '@firmstack/compare';
import { type ComparisonLayer, type Database, toAnyOperand } from '@firmstack/database';
import { FirmstackError, isUuid, listCandidateProducts, matchRelease, type ReleaseName } from '@firmstack/model';
import { sql } from 'kysely';
import { isActiveImportState } from '../imports/lifecycle.ts';
import { createImportNotFoundError } from '../imports/records.ts';

function selectParts(db: Database) {
  return db
    .selectFrom('imports')
    .select(['id', 'name', 'blake3', 'product', 'version', 'snapshot', 'state'])
    .select([
      sql<boolean>`(options->>'partial')::boolean`.as('partial'),
      sql<ComparisonLayer['raw']>`array(
        select json_build_object('path', path, 'architecture', architecture) from programs
        where import_id = imports.id and format = 'raw' order by path
      )`.as('raw'),
    ])
    .orderBy('serial');
}

/** An import with the columns that release composition needs. */
export type ReleaseImport = Awaited<ReturnType<ReturnType<typeof selectParts>['execute']>>[number];

export interface VersionGroup<Import> {
  version: string;
  imports: Import[];
}

/** Groups `imports` by version, oldest version first. Imports without a version are omitted. */
export function groupByVersion<Import extends { version: string | null }>(imports: Import[]): VersionGroup<Import>[] {
  return [...Map.groupBy(imports, ({ version }) => version)]
    .flatMap(([version, parts]) => (version === null ? [] : [{ version, imports: parts }]))
    .sort((a, b) => compareVersions(a.version, b.version));
}

/** Keeps one import per content hash: the first that is extracted, or else the last. */
export function deduplicateImports<Import extends { blake3: string; snapshot: string | null }>(imports: Import[]) {
  const groups = Map.groupBy(imports, ({ blake3 }) => blake3).values();
  return Array.from(groups).flatMap(
    (duplicates) => duplicates.find(({ snapshot }) => snapshot) ?? duplicates.slice(-1),
  );
}

/**
 * Lists the releases of `product`, oldest first, each with the imports that form its tree. A release that has only
 * partial imports inherits the imports of the preceding release.
 */
export async function listComposedReleases(db: Database, product: string): Promise<VersionGroup<ReleaseImport>[]> {
  let composedImports: ReleaseImport[] = [];
  return groupByVersion(await selectParts(db).where('product', '=', product).execute()).map(({ version, imports }) => {
    // Sorted by name, so that the parts of two releases correspond regardless of upload order.
    const fullImports = deduplicateImports(imports.filter(({ partial }) => !partial)).sort((a, b) =>
      compareVersions(a.name, b.name),
    );
    composedImports = [
      ...(fullImports.length > 0 ? fullImports : composedImports),
      ...deduplicateImports(imports.filter(({ partial }) => partial)),
    ];
    return { version, imports: composedImports };
  });
}

async function findRelease(db: Database, reference: string): Promise<ReleaseName | undefined> {
  const candidates = await db
    .selectFrom('imports')
    .select(['product', 'version'])
    .distinct()
    .where('product', '=', toAnyOperand(listCandidateProducts(reference)))
    .where('version', 'is not', null)
    .$narrowType<ReleaseName>()
    .orderBy('product')
    .execute();
  return matchRelease(reference, candidates);
}

async function findReleaseParts(db: Database, { product, version }: ReleaseName): Promise<ReleaseImport[] | undefined> {
  return (await listComposedReleases(db, product)).find((release) => release.version === version)?.imports;
}

/** Returns the imports that form the tree of `reference`, which is an import id or `product@version`. */
async function resolveReference(db: Database, reference: string): Promise<ReleaseImport[]> {
  if (isUuid(reference)) return resolveImportReference(db, reference);
  const release = await findRelease(db, reference);
  const parts = release && (await findReleaseParts(db, release));
  if (parts) return parts;
  const message = `There is no release ${JSON.stringify(reference)}. Specify an import id or product@version.`;
  throw new FirmstackError('not_found', message);
}

/** Returns a full import alone, and a partial import preceded by the earlier parts of its release. */
async function resolveImportReference(db: Database, id: string): Promise<ReleaseImport[]> {
  const part = await selectParts(db)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => createImportNotFoundError(id));
  const { product, version, partial } = part;
  const parts = partial && product !== null && version !== null && (await findReleaseParts(db, { product, version }));
  if (!parts) return [part];
  return [
    ...parts.slice(
      0,
      parts.findLastIndex(({ blake3 }) => blake3 === part.blake3),
    ),
    part,
  ];
}

/**
 * Returns undefined unless every part is extracted, because the files of a missing part would be reported as removed or
 * unchanged.
 */
export function toLayers(parts: ReleaseImport[]): ComparisonLayer[] | undefined {
  const layers = parts.flatMap(({ id, name, snapshot, partial, raw }) =>
    snapshot === null ? [] : [{ id, name, snapshot, partial, raw }],
  );
  return layers.length === parts.length ? layers : undefined;
}

/** Returns undefined while an import of `reference` is being extracted. Throws `not_ready` if one never will be. */
export async function resolveLayers(db: Database, reference: string): Promise<ComparisonLayer[] | undefined> {
  const parts = await resolveReference(db, reference);
  const unextractedImport = parts.find(({ snapshot, state }) => snapshot === null && !isActiveImportState(state));
  if (!unextractedImport) return toLayers(parts);
  const { name, id, state } = unextractedImport;
  const message = `${JSON.stringify(name)} (import ${id}) is ${state} and not extracted. Retry or delete it.`;
  throw new FirmstackError('not_ready', message);
}
