import type { Import, Release } from '@firmstack/api';
import { useFullList, usePagedList } from '../api/lists.ts';

/** Fetches all releases, sorted by product and then oldest version first. */
export const useReleases = () => useFullList('listReleases', {});

export function findPreviousRelease(releases: Release[], { product, version }: Pick<Import, 'product' | 'version'>) {
  const productReleases = releases.filter((release) => release.product === product);
  return productReleases[productReleases.findIndex((release) => release.version === version) - 1];
}

/** Returns the imports without a product or version among the 200 most recent imports. */
export function useImportsWithoutRelease() {
  const { data = [] } = usePagedList('listImports', { limit: 200 });
  return data.filter(({ product, version }) => !product || !version);
}
