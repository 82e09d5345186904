import { Button, Checkbox, FileButton, Group, Stack, Table, Text, Title } from '@mantine/core';
import { HardDriveUpload } from 'lucide-react';
import { type FormEvent, useRef, useState } from 'react';
import { useCanWrite } from '../api/server-status.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { PageTitle } from '../components/page-title.tsx';
import { formatQuantity } from '../format.ts';
import { TransferRow } from './transfer-row.tsx';
import { addDraftTransfers, startTransfer, type UploadOptions, useTransfers } from './transfers.ts';

export function UploadPage() {
  const transfers = useTransfers();
  const draftTransfers = transfers.filter(({ state }) => state === 'draft');
  const [uploadOptions, setUploadOptions] = useState<UploadOptions>({ analyze: 'all', media: false });
  const resetFileInputRef = useRef<() => void>(null);
  if (!useCanWrite())
    return <EmptyState title="This token can only read">Sign in with the full token to upload.</EmptyState>;

  function handleSubmit(event: FormEvent) {
    event.preventDefault();
    for (const draft of draftTransfers) void startTransfer(draft, uploadOptions);
  }

  function handleFilesSelected(files: File[]) {
    addDraftTransfers(files);
    // Reset the input, because selecting the same file again would not fire a change event.
    resetFileInputRef.current?.();
  }

  return (
    <form className="page" onSubmit={handleSubmit}>
      <PageTitle>Upload</PageTitle>
      <Title>Upload</Title>
      <Stack className="drop-target" align="center" gap={8} py={transfers.length > 0 ? 'md' : 80}>
        {transfers.length === 0 && <HardDriveUpload size={36} strokeWidth={1.3} className="text-dimmed" />}
        <Text fw={600} size="lg">
          Drop firmware, disk images, archives or programs here
        </Text>
        <Text c="dimmed">Drop two releases to see what changed between them, down to the function.</Text>
        <FileButton
          multiple
          onChange={handleFilesSelected}
          resetRef={resetFileInputRef}
          inputProps={{ 'aria-label': 'Files to upload' }}
        >
          {(props) => (
            <Button variant={transfers.length > 0 ? 'default' : 'filled'} {...props}>
              Choose files
            </Button>
          )}
        </FileButton>
      </Stack>
      {transfers.length > 0 && (
        <div className="card">
          <Table aria-label="Uploads" layout="fixed" miw={960} verticalSpacing={8} highlightOnHover={false}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>File</Table.Th>
                <Table.Th w={180}>Product</Table.Th>
                <Table.Th w={120}>Version</Table.Th>
                <Table.Th w="30%" aria-label="Progress" />
                <Table.Th w={240} aria-label="Actions" />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {transfers.map((transfer, index) => (
                <TransferRow key={transfer.key} transfer={transfer} previousTransfer={transfers[index - 1]} />
              ))}
            </Table.Tbody>
          </Table>
        </div>
      )}
      {draftTransfers.length > 0 && (
        <Group gap="lg">
          <Button type="submit" size="sm" autoFocus>
            Upload {formatQuantity(draftTransfers.length, 'file')}
          </Button>
          <Checkbox
            label="Decompile every program"
            description="Otherwise choose them after extraction"
            checked={uploadOptions.analyze === 'all'}
            onChange={({ target }) => setUploadOptions({ ...uploadOptions, analyze: target.checked ? 'all' : 'none' })}
          />
          <Checkbox
            label="Convert media"
            description="For images, audio and video that a browser cannot decode"
            checked={uploadOptions.media}
            onChange={({ target }) => setUploadOptions({ ...uploadOptions, media: target.checked })}
          />
        </Group>
      )}
    </form>
  );
}
