import type { releaseRoutes } from '@firmstack/api';
import { mapPage } from '@firmstack/database';
import { listProducts, listReleases } from '@firmstack/domain/releases';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';
import { toImportResponse } from '../response-mappers/imports.ts';

export function createReleaseHandlers({ db }: Gateway): Handlers<typeof releaseRoutes> {
  return {
    listProducts: async (page) =>
      mapPage(await listProducts(db, page), (product) => ({
        ...product,
        updated_at: product.updated_at.toISOString(),
      })),

    listReleases: async (filter) =>
      mapPage(await listReleases(db, filter), (release) => ({
        ...release,
        imports: release.imports.map(toImportResponse),
      })),
  };
}
