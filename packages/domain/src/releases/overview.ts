import { type Database, mapPage, type PageRequest, slicePage } from '@firmstack/database';
import { type ReleaseState, toReleaseId } from '@firmstack/model';
import { sql } from 'kysely';
import { isActiveImportState } from '../imports/lifecycle.ts';
import { type ImportOverview, listReleaseImports } from '../imports/overview.ts';
import { deduplicateImports, groupByVersion } from './composition.ts';

const sumBy = <T>(items: T[], measure: (item: T) => number) => items.reduce((total, item) => total + measure(item), 0);

function getReleaseState(imports: ImportOverview[]): ReleaseState {
  const unextractedImports = deduplicateImports(imports).filter(({ snapshot }) => snapshot === null);
  if (unextractedImports.length === 0) return 'ready';
  return unextractedImports.every(({ state }) => isActiveImportState(state)) ? 'preparing' : 'failed';
}

async function loadProducts(db: Database, onlyProduct?: string) {
  const [imports, addedBytesByImport] = [await listReleaseImports(db, onlyProduct), await measureAddedBytes(db)];
  const products = [...Map.groupBy(imports, ({ product }) => product)].sort(([a], [b]) => a.localeCompare(b, 'en'));
  const measureSizes = (selectedImports: ImportOverview[]) => ({
    size: sumBy(selectedImports, ({ size }) => size),
    added_bytes: sumBy(selectedImports, ({ id }) => addedBytesByImport.get(id) ?? 0),
  });
  return { products, measureSizes };
}

/** Returns a page of products in alphabetical order. */
export async function listProducts(db: Database, page: PageRequest) {
  const { products, measureSizes } = await loadProducts(db);
  return mapPage(slicePage(products, page), ([product, imports]) => {
    const releases = groupByVersion(imports);
    return {
      product,
      release_count: releases.length,
      latest_version: releases.at(-1)?.version ?? null,
      ...measureSizes(imports),
      updated_at: new Date(imports.reduce((latest, row) => Math.max(latest, +row.changed_at), 0)),
    };
  });
}

/** Returns a page of releases, ordered by product and then by version, oldest first. */
export async function listReleases(db: Database, filter: PageRequest & { product?: string | undefined }) {
  const { products, measureSizes } = await loadProducts(db, filter.product);
  const releases = products.flatMap(([product, imports]) =>
    groupByVersion(imports).map((release) => ({ product, ...release })),
  );
  return mapPage(slicePage(releases, filter), ({ product, version, imports }) => ({
    id: toReleaseId({ product, version }),
    product,
    version,
    partial: imports.every(({ options }) => options.partial),
    state: getReleaseState(imports),
    ...measureSizes(imports),
    unreadable: sumBy(deduplicateImports(imports), ({ tree }) => tree?.unreadable ?? 0),
    imports,
  }));
}

/**
 * Returns the bytes that each import added to the archive, by import id. An analysis counts for the first import that
 * used it.
 */
async function measureAddedBytes(db: Database): Promise<Map<string, number>> {
  const { rows } = await sql<{ import_id: string; added_bytes: number }>`
    select import_id, sum(added_bytes)::bigint as added_bytes
    from (
      select 'import' as kind, id::text, id as import_id from imports where product is not null
      union all
      (select distinct on (analysis_id) 'analysis', analysis_id::text, import_id from programs order by analysis_id, id)
    ) owned join archive_roots using (kind, id)
    group by import_id`.execute(db);
  return new Map(rows.map(({ import_id, added_bytes }) => [import_id, added_bytes]));
}
