import { ApiError, type FunctionSummary } from '@firmstack/api';
import { Alert, Button, Modal, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState } from 'react';
import { client, formatError } from '../api/client.ts';
import { invalidateFunctionNames } from './invalidate-names.ts';

export function RenameButton({ analysisId, summary }: { analysisId: string; summary: FunctionSummary }) {
  const [isModalOpen, { open, close }] = useDisclosure();
  // L is also Ghidra's rename shortcut.
  useHotkeys([['l', open]]);
  return (
    <>
      <Button variant="default" leftSection={<Pencil size={13} />} title="Key: L" onClick={open}>
        Rename
      </Button>
      <Modal opened={isModalOpen} onClose={close} title={`Rename ${summary.original_name}`} className="wrap-anywhere">
        <NameForm analysisId={analysisId} summary={summary} onSaved={close} />
      </Modal>
    </>
  );
}

const EDITABLE_FIELDS = ['name', 'note'] as const;

type EditableField = (typeof EDITABLE_FIELDS)[number];

/** Returns the name and note that a user set for this function. An inferred value is returned as empty. */
function getUserValues(summary: FunctionSummary): Record<EditableField, string> {
  return {
    name: summary.name_source === 'user' ? summary.name : '',
    note: summary.note_from ? '' : (summary.note ?? ''),
  };
}

function NameForm({ analysisId, summary, onSaved }: { analysisId: string; summary: FunctionSummary; onSaved(): void }) {
  const { address } = summary;
  // The stored values that the edit is based on. They are sent as `expected_*`, so that the server can detect a
  // concurrent edit. A refetch of `summary` must not replace them.
  const [expectedValues, setExpectedValues] = useState(() => getUserValues(summary));
  const [formValues, setFormValues] = useState(expectedValues);
  const [conflictingFields, setConflictingFields] = useState<EditableField[]>([]);
  const editedFields = EDITABLE_FIELDS.filter((field) => formValues[field] !== expectedValues[field]);

  async function showConflicts(): Promise<void> {
    const storedValues = getUserValues(await client.call('getFunction', { id: analysisId, address }));
    setConflictingFields(editedFields.filter((field) => storedValues[field] !== expectedValues[field]));
    setFormValues({ ...storedValues, ...Object.fromEntries(editedFields.map((field) => [field, formValues[field]])) });
    setExpectedValues(storedValues);
  }

  const saveMutation = useMutation({
    async mutationFn() {
      const editParams = editedFields.flatMap((field) => [
        [field, formValues[field]],
        [`expected_${field}`, expectedValues[field]],
      ]);
      try {
        await client.call('nameFunction', { id: analysisId, address, ...Object.fromEntries(editParams) });
      } catch (error) {
        if (error instanceof ApiError && error.code === 'edit_conflict') return showConflicts();
        throw error;
      }
      notifications.show({ message: 'Saved' });
      onSaved();
    },
    onSettled: invalidateFunctionNames,
  });

  function combineNotes(): void {
    setFormValues({ ...formValues, note: `${expectedValues.note}\n\n${formValues.note}` });
    setConflictingFields(conflictingFields.filter((field) => field !== 'note'));
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        saveMutation.mutate();
      }}
    >
      <Stack gap="sm">
        <TextInput
          label="Name"
          description="The name is also applied to matching functions in other releases. Leave it empty to remove it."
          placeholder={summary.name_source === 'user' ? summary.original_name : summary.name}
          data-autofocus
          spellCheck={false}
          value={formValues.name}
          onChange={({ target }) => setFormValues({ ...formValues, name: target.value })}
        />
        {conflictingFields.includes('name') && <ConflictAlert field="name" storedText={expectedValues.name} />}
        <Textarea
          label="Note"
          rows={4}
          value={formValues.note}
          onChange={({ target }) => setFormValues({ ...formValues, note: target.value })}
        />
        {conflictingFields.includes('note') && (
          <ConflictAlert field="note" storedText={expectedValues.note} onCombine={combineNotes} />
        )}
        {saveMutation.error && (
          <Alert color="red" p="xs">
            {formatError(saveMutation.error)}
          </Alert>
        )}
        <Button type="submit" loading={saveMutation.isPending}>
          {conflictingFields.length > 0 ? `Replace the saved ${conflictingFields.join(' and ')}` : 'Save'}
        </Button>
      </Stack>
    </form>
  );
}

function ConflictAlert({
  field,
  storedText,
  onCombine,
}: {
  field: EditableField;
  storedText: string;
  onCombine?(): void;
}) {
  const title = `Not saved: the ${field} was ${storedText ? 'changed' : 'removed'} elsewhere`;
  return (
    <Alert color="yellow" p="xs" title={title}>
      <Text size="sm" mah={160} style={{ whiteSpace: 'pre-wrap', overflowY: 'auto' }}>
        {storedText}
      </Text>
      {storedText && onCombine && (
        <Button variant="default" mt="xs" onClick={onCombine}>
          Keep both
        </Button>
      )}
    </Alert>
  );
}
