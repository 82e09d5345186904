import type { Import } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { Table } from '@mantine/core';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { Timestamp } from '../components/time.tsx';
import { formatReleaseName } from '../format.ts';
import { ImportActions } from '../imports/import-actions.tsx';
import { ImportProgress } from '../imports/import-progress.tsx';
import { StageList } from '../imports/stage-list.tsx';
import { getImportUrl } from '../urls.ts';
import { StatusColumnHeaders } from './status-column-headers.tsx';

export function ImportTable({ imports, isCompact }: { imports: Import[]; isCompact: boolean }) {
  return (
    <Table aria-label="Imports" verticalSpacing={isCompact ? 2 : 8}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Import</Table.Th>
          <Table.Th>Release</Table.Th>
          <StatusColumnHeaders />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {imports.map((importRecord) => (
          <Table.Tr key={importRecord.id}>
            <Table.Td>
              <TextLink mono to={getImportUrl(importRecord.id)}>
                {importRecord.name}
              </TextLink>
              {!isCompact && (
                <div className="text-dimmed">
                  {formatSize(importRecord.size)} · <Timestamp value={importRecord.created_at} />
                </div>
              )}
            </Table.Td>
            <Table.Td className="wrap-anywhere">
              {formatReleaseName(importRecord) || <span className="text-dimmed">None</span>}
            </Table.Td>
            <Table.Td>
              <StateBadge state={importRecord.state} label={importRecord.label} />
            </Table.Td>
            <Table.Td>
              {!isCompact && <StageList stages={importRecord.stages} />}
              <ImportProgress importRecord={importRecord} isCompact={isCompact} />
            </Table.Td>
            <Table.Td>
              <ImportActions importRecord={importRecord} size="compact-xs" />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
