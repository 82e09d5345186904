import { Select } from '@mantine/core';
import { useQueryParams } from '../use-query-params.ts';
import { useReleases } from './use-releases.ts';

/** Product and version selects that are bound to the `product` and `version` query parameters. */
export function ReleaseFilter() {
  const [{ product, version }, setQueryParams] = useQueryParams();
  const releases = useReleases().data ?? [];
  const listUniqueNames = (names: (string | null | undefined)[]) =>
    [...new Set(names)].filter((name) => typeof name === 'string');
  const versions = releases.filter((release) => release.product === product).map((release) => release.version);
  return (
    <>
      <Select
        aria-label="Product"
        placeholder="Any product"
        w={170}
        searchable
        clearable
        data={listUniqueNames([...releases.map((release) => release.product), product])}
        value={product ?? null}
        onChange={(value) => setQueryParams({ product: value, version: null })}
      />
      <Select
        aria-label="Version"
        placeholder="Any version"
        w={130}
        searchable
        clearable
        disabled={!product && !version}
        data={listUniqueNames([...versions, version])}
        value={version ?? null}
        onChange={(value) => setQueryParams({ version: value })}
      />
    </>
  );
}
