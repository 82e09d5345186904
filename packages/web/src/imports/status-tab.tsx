import type { Import } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { Spoiler, Stack, Table, Title } from '@mantine/core';
import { useApiQuery } from '../api/queries.ts';
import { PropertyList } from '../components/property-list.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { TextLink } from '../components/text-link.tsx';
import { Timestamp } from '../components/time.tsx';
import { formatEnumLabel, formatQuantity } from '../format.ts';
import { AttemptList } from '../jobs/attempt-list.tsx';
import { getFilesUrl } from '../urls.ts';
import { useImport } from './import-page.tsx';
import { ImportProgress } from './import-progress.tsx';
import { StageList } from './stage-list.tsx';

export function StatusTab() {
  const importRecord = useImport();
  return (
    <div className="scroll-area">
      <div className="page">
        <Stack className="card" p="sm" gap={4}>
          <StageList stages={importRecord.stages} />
          <ImportProgress importRecord={importRecord} />
        </Stack>
        <PropertyList
          properties={{
            Uploaded: <Timestamp value={importRecord.created_at} />,
            Size: `${formatSize(importRecord.size)} (${formatQuantity(importRecord.size, 'byte')})`,
            Contents: importRecord.partial && 'Only the files that changed',
            BLAKE3: <span className="mono">{importRecord.blake3}</span>,
            Id: <span className="mono">{importRecord.id}</span>,
          }}
        />
        {importRecord.warnings.length > 0 && <WarningTable importRecord={importRecord} />}
        <QueryBoundary query={useApiQuery('listImportAttempts', { id: importRecord.id })}>
          {({ items }) => <AttemptList attempts={items} defaultLabel="Preparation" />}
        </QueryBoundary>
      </div>
    </div>
  );
}

function WarningTable({ importRecord }: { importRecord: Import }) {
  return (
    <section aria-label="Warnings">
      <Title order={2} mb="xs">
        Warnings
      </Title>
      <Spoiler maxHeight={320} showLabel={`Show all ${importRecord.warnings.length}`} hideLabel="Show fewer">
        <Table className="card">
          <Table.Tbody>
            {importRecord.warnings.map(({ code, path, message }) => (
              <Table.Tr key={`${code} ${path} ${message}`}>
                <Table.Td className="text-warning numeric">{formatEnumLabel(code)}</Table.Td>
                <Table.Td>
                  <TextLink mono to={getFilesUrl(importRecord.id, path)}>
                    {path || importRecord.name}
                  </TextLink>
                </Table.Td>
                <Table.Td className="wrap-anywhere">{message}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Spoiler>
    </section>
  );
}
