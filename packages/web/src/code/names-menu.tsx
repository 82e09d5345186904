import { Button, Menu } from '@mantine/core';
import { useFileDialog } from '@mantine/hooks';
import { ChevronDown } from 'lucide-react';
import { client } from '../api/client.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useCanWrite } from '../api/server-status.ts';
import { formatQuantity } from '../format.ts';
import { invalidateFunctionNames } from './invalidate-names.ts';

/** A menu that exports function names to Ghidra and imports them from it. */
export function NamesMenu({ analysisId }: { analysisId: string }) {
  const canWrite = useCanWrite();
  const importMutation = useApiMutation(
    'importNames',
    ({ imported, unchanged, kept, unmatched }) =>
      `Imported ${formatQuantity(imported, 'name')}: ${unchanged} unchanged, ${kept} already have another name, ${unmatched} match no function`,
    invalidateFunctionNames,
  );
  const fileDialog = useFileDialog({
    multiple: false,
    resetOnOpen: true,
    onChange(files) {
      if (!files?.[0]) return;
      void decodeTextFile(files[0]).then((text) => importMutation.mutate({ id: analysisId, file: text }));
    },
  });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" rightSection={<ChevronDown size={14} />} loading={importMutation.isPending}>
          Names
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component="a" href={client.buildUrl('exportNames', { id: analysisId })} download>
          Export for Ghidra's ImportSymbolsScript
        </Menu.Item>
        {canWrite && <Menu.Item onClick={fileDialog.open}>Import from Ghidra…</Menu.Item>}
      </Menu.Dropdown>
    </Menu>
  );
}

/** Decodes `file` as UTF-8, or as UTF-16 if it starts with a byte order mark, as a spreadsheet's CSV export can. */
async function decodeTextFile(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // The byte order mark starts with 0xFF (255) in little-endian and with 0xFE (254) in big-endian UTF-16.
  return new TextDecoder({ 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8').decode(bytes);
}
