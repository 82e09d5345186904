import { Table } from '@mantine/core';

/** The last three column headers of the import table and the job table, which use the same widths. */
export function StatusColumnHeaders() {
  return (
    <>
      <Table.Th>State</Table.Th>
      <Table.Th w="38%">Progress</Table.Th>
      <Table.Th aria-label="Actions" />
    </>
  );
}
