import type { Import, Release } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { Button, Group, Select, Table, Title } from '@mantine/core';
import { Link } from 'react-router';
import { useCanWrite } from '../api/server-status.ts';
import { CompareButton } from '../compare/compare-button.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { PageTitle } from '../components/page-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { Timestamp } from '../components/time.tsx';
import { formatQuantity } from '../format.ts';
import { ImportProgress } from '../imports/import-progress.tsx';
import { getFilesUrl, getImportUrl } from '../urls.ts';
import { useQueryParams } from '../use-query-params.ts';
import { useImportsWithoutRelease, useReleases } from './use-releases.ts';

export function ReleasesPage() {
  const [{ product }, setQueryParams] = useQueryParams();
  const releasesQuery = useReleases();
  const importsWithoutRelease = useImportsWithoutRelease();
  const canWrite = useCanWrite();
  const releasesByProduct = Map.groupBy(releasesQuery.data ?? [], (release) => release.product);
  const filteredProducts = [...releasesByProduct].filter(([name]) => !product || name === product);
  return (
    <div className="page">
      <PageTitle>{product ?? 'Releases'}</PageTitle>
      <Group justify="space-between">
        <Title>Releases</Title>
        {(releasesByProduct.size > 1 || product) && (
          <Select
            aria-label="Product"
            placeholder="All products"
            searchable
            clearable
            data={[...new Set(releasesByProduct.keys()).add(product ?? '')].filter(Boolean)}
            value={product ?? null}
            onChange={(value) => setQueryParams({ product: value })}
          />
        )}
      </Group>
      <QueryBoundary query={releasesQuery}>
        {() => (
          <>
            {filteredProducts.map(([name, releases]) => (
              <ProductReleases key={name} name={name} releases={releases.toReversed()} />
            ))}
            {filteredProducts.length === 0 && (
              <EmptyState title={product ? `${product} has no release` : 'No release yet'}>
                <span className="text-dimmed">
                  An image that is uploaded with a product and a version becomes a release.
                </span>
                {canWrite && (
                  <Button component={Link} to="/upload">
                    Upload images
                  </Button>
                )}
              </EmptyState>
            )}
          </>
        )}
      </QueryBoundary>
      {!product && importsWithoutRelease.length > 0 && <ImportsWithoutRelease imports={importsWithoutRelease} />}
    </div>
  );
}

/** The table of one product's releases. `releases` must be sorted newest first. */
function ProductReleases({ name, releases }: { name: string; releases: Release[] }) {
  const formatTotalSize = (key: 'size' | 'added_bytes') =>
    formatSize(releases.reduce((sum, release) => sum + release[key], 0));
  return (
    <section aria-label={name}>
      <Group gap="sm" mb="xs" align="baseline">
        <Title order={2} className="wrap-anywhere">
          {name}
        </Title>
        <span className="text-dimmed">
          {formatQuantity(releases.length, 'release')} · {formatTotalSize('size')} uploaded,{' '}
          {formatTotalSize('added_bytes')} stored
        </span>
      </Group>
      <div className="card">
        <Table layout="fixed" miw={860}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th w={150}>Version</Table.Th>
              <Table.Th>Imports</Table.Th>
              <Table.Th w={100} ta="right">
                Uploaded
              </Table.Th>
              <Table.Th w={110} ta="right" title="Bytes that the release added to the archive, including its analyses">
                Storage cost
              </Table.Th>
              <Table.Th w={210} aria-label="Changes" />
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {releases.map((release, index) => {
              const previousRelease = releases[index + 1];
              return (
                <Table.Tr key={release.id}>
                  <Table.Td className="wrap-anywhere">
                    <b>{release.version}</b> {release.partial && <span className="text-dimmed">partial</span>}
                  </Table.Td>
                  <Table.Td>
                    {release.imports.map((importRecord) => (
                      <ImportSummary key={importRecord.id} importRecord={importRecord} />
                    ))}
                  </Table.Td>
                  <Table.Td ta="right" className="numeric">
                    {formatSize(release.size)}
                  </Table.Td>
                  <Table.Td ta="right" className="numeric">
                    +{formatSize(release.added_bytes)}
                  </Table.Td>
                  <Table.Td ta="right">
                    {previousRelease && (
                      <CompareButton
                        from={previousRelease.id}
                        to={release.id}
                        fromLabel={previousRelease.version}
                        isPrimary={index === 0}
                      />
                    )}
                  </Table.Td>
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      </div>
    </section>
  );
}

function ImportSummary({ importRecord }: { importRecord: Import }) {
  return (
    <div>
      <Group gap="xs">
        <TextLink mono to={importRecord.snapshot ? getFilesUrl(importRecord.id) : getImportUrl(importRecord.id)}>
          {importRecord.name}
        </TextLink>
        {importRecord.state !== 'completed' && <StateBadge state={importRecord.state} label={importRecord.label} />}
      </Group>
      <ImportProgress importRecord={importRecord} isCompact />
    </div>
  );
}

function ImportsWithoutRelease({ imports }: { imports: Import[] }) {
  return (
    <section aria-label="Imports without a release">
      <Title order={2} mb="xs">
        Latest imports without a release
      </Title>
      <div className="card">
        <Table>
          <Table.Tbody>
            {imports.map((importRecord) => (
              <Table.Tr key={importRecord.id}>
                <Table.Td>
                  <ImportSummary importRecord={importRecord} />
                </Table.Td>
                <Table.Td w={110} ta="right" className="numeric">
                  {formatSize(importRecord.size)}
                </Table.Td>
                <Table.Td w={210} ta="right">
                  <Timestamp value={importRecord.created_at} />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
    </section>
  );
}
