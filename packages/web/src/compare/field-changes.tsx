import type { FileChange } from '@firmstack/api';
import { listFieldChanges } from '@firmstack/model/entries';
import { Table } from '@mantine/core';
import { FieldText } from '../components/field-text.tsx';
import type { SideLabels } from './side-labels.ts';

/** A table of the header fields and extended attributes that differ, with both values. */
export function FieldChanges({ file: { from, to }, labels }: { file: FileChange; labels: SideLabels }) {
  const changedFields = from && to ? listFieldChanges(from, to) : [];
  if (changedFields.length === 0) return null;
  return (
    <div className="field-changes">
      <Table aria-label="Changed fields" layout="fixed">
        <Table.Thead>
          <Table.Tr>
            <Table.Th w="24%">Field</Table.Th>
            <Table.Th>{labels.from}</Table.Th>
            <Table.Th>{labels.to}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {changedFields.map((field) => (
            <Table.Tr key={field.name}>
              <FieldCell text={field.name} />
              <FieldCell text={field.from} />
              <FieldCell text={field.to} />
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

function FieldCell({ text }: { text: string | undefined }) {
  return (
    <Table.Td>{text === undefined ? <span className="text-dimmed">none</span> : <FieldText text={text} />}</Table.Td>
  );
}
