import type { Import } from '@firmstack/api';
import { ActionIcon, Button, Group, Menu, Modal, Text } from '@mantine/core';
import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { client } from '../api/client.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useCanWrite, useServerInfo } from '../api/server-status.ts';
import { isImportActive } from '../jobs/state-groups.ts';

export function ImportActions({
  importRecord,
  size = 'xs',
  onDeleted,
}: {
  importRecord: Import;
  size?: string;
  onDeleted?(): void;
}) {
  const { id, name } = importRecord;
  const canWrite = useCanWrite();
  const tools = useServerInfo().data?.tools ?? [];
  const [confirmationKind, setConfirmationKind] = useState<'reextract' | 'delete'>();
  const cancelMutation = useApiMutation('cancelImport', `Cancelled ${name}`);
  const retryMutation = useApiMutation('retryImport', `Queued ${name} again`);
  const submitJobMutation = useApiMutation('submitJob', 'Queued the job');
  const confirmationsByKind = {
    reextract: {
      verb: 'Re-extract',
      mutation: useApiMutation('reextractImport', `Queued ${name} to be extracted again`),
      consequence: 'Every stage runs again from the original. Its current results and warnings are replaced.',
    },
    delete: {
      verb: 'Delete',
      mutation: useApiMutation('deleteImport', `Deleted ${name}`, onDeleted),
      consequence: 'The original and all data derived from it are removed from the archive. This cannot be undone.',
    },
  };
  const confirmation = confirmationKind && confirmationsByKind[confirmationKind];
  const isInProgress = isImportActive(importRecord);
  const [primaryLabel, primaryMutation] = isInProgress ? ['Cancel', cancelMutation] : ['Retry', retryMutation];

  return (
    <Group gap={4} justify="end" wrap="nowrap">
      {canWrite && (importRecord.state !== 'completed' || importRecord.programs.failed > 0) && (
        <Button
          variant="default"
          size={size}
          loading={primaryMutation.isPending}
          onClick={() => primaryMutation.mutate({ id })}
        >
          {primaryLabel}
        </Button>
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" size="sm" aria-label={`More actions for ${name}`}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item component="a" href={client.buildUrl('getOriginal', { id })} download>
            Download the original
          </Menu.Item>
          {canWrite && (
            <>
              {tools.map((tool) => (
                <Menu.Item
                  key={tool}
                  disabled={!importRecord.snapshot}
                  onClick={() => submitJobMutation.mutate({ tool, input: id })}
                >
                  Run {tool}
                </Menu.Item>
              ))}
              {importRecord.state === 'completed' && (
                <Menu.Item onClick={() => retryMutation.mutate({ id })}>Retry incomplete results</Menu.Item>
              )}
              <Menu.Item disabled={isInProgress} onClick={() => setConfirmationKind('reextract')}>
                Re-extract…
              </Menu.Item>
              <Menu.Item disabled={isInProgress} color="red" onClick={() => setConfirmationKind('delete')}>
                Delete…
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {confirmation && (
        <Modal
          opened
          onClose={() => setConfirmationKind(undefined)}
          title={`${confirmation.verb} ${name}?`}
          className="wrap-anywhere"
        >
          <Text>{confirmation.consequence}</Text>
          <Group justify="end" mt="md" gap="xs">
            <Button variant="default" data-autofocus onClick={() => setConfirmationKind(undefined)}>
              Keep it as it is
            </Button>
            <Button
              color={confirmationKind === 'delete' ? 'red' : undefined}
              loading={confirmation.mutation.isPending}
              onClick={() => confirmation.mutation.mutate({ id }, { onSettled: () => setConfirmationKind(undefined) })}
            >
              {confirmation.verb}
            </Button>
          </Group>
        </Modal>
      )}
    </Group>
  );
}
