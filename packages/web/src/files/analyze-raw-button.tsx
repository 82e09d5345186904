import type { Import } from '@firmstack/api';
import { Autocomplete, Button, Modal, Stack, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useState } from 'react';
import { useApiMutation } from '../api/mutations.ts';

const COMMON_GHIDRA_LANGUAGES = [
  'ARM:LE:32:Cortex',
  'ARM:LE:32:v7',
  'AARCH64:LE:64:v8A',
  'MIPS:BE:32:default',
  'MIPS:LE:32:default',
  'PowerPC:BE:32:default',
  'RISCV:LE:32:default',
  '68000:BE:32:default',
  'x86:LE:32:default',
  'x86:LE:64:default',
];

interface Props {
  importRecord: Import;
  path: string;
}

export function AnalyzeRawButton({ importRecord, path }: Props) {
  const [isModalOpen, { open, close }] = useDisclosure();
  const [language, setLanguage] = useState('');
  const [baseAddress, setBaseAddress] = useState('');
  const analyzeMutation = useApiMutation('choosePrograms', 'Queued for analysis', close);
  return (
    <>
      <Button variant="subtle" color="gray" onClick={open}>
        Analyze as raw code…
      </Button>
      <Modal opened={isModalOpen} onClose={close} title="Analyze as raw code">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            analyzeMutation.mutate({
              id: importRecord.id,
              paths: [path],
              language,
              base_address: baseAddress || undefined,
            });
          }}
        >
          <Stack gap="sm">
            <Autocomplete
              label="Ghidra language"
              placeholder="ARM:LE:32:Cortex"
              required
              data-autofocus
              data={COMMON_GHIDRA_LANGUAGES}
              value={language}
              onChange={setLanguage}
            />
            <TextInput
              label="Base address, in hex"
              description="Leave it empty for Intel HEX and S-records, which contain their own addresses."
              placeholder="0"
              value={baseAddress}
              onChange={({ target }) => setBaseAddress(target.value)}
            />
            <Button type="submit" loading={analyzeMutation.isPending}>
              Analyze
            </Button>
          </Stack>
        </form>
      </Modal>
    </>
  );
}
