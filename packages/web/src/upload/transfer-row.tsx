import { formatSize } from '@firmstack/model/sizes';
import { Autocomplete, Button, Checkbox, CloseButton, Group, Progress, Table, TextInput } from '@mantine/core';
import { useApiQuery } from '../api/queries.ts';
import { CompareButton } from '../compare/compare-button.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { ImportProgress } from '../imports/import-progress.tsx';
import { findPreviousRelease, useReleases } from '../releases/use-releases.ts';
import { getImportUrl } from '../urls.ts';
import {
  discardTransfer,
  isTransferActive,
  pauseTransfer,
  resumeTransfer,
  type Transfer,
  updateTransfer,
} from './transfers.ts';

export function TransferRow({
  transfer,
  previousTransfer,
}: {
  transfer: Transfer;
  previousTransfer: Transfer | undefined;
}) {
  const { file, state, importId } = transfer;
  return (
    <Table.Tr>
      <Table.Td>
        <div className="mono wrap-anywhere">
          {importId ? <TextLink to={getImportUrl(importId)}>{file.name}</TextLink> : file.name}
        </div>
        <div className="text-dimmed">{formatSize(file.size)}</div>
      </Table.Td>
      {state === 'draft' ? (
        <DraftCells transfer={transfer} />
      ) : (
        <>
          <Table.Td className="wrap-anywhere">{transfer.product}</Table.Td>
          <Table.Td className="wrap-anywhere">{transfer.version}</Table.Td>
          <Table.Td>{importId ? <ImportStatus id={importId} /> : <TransferProgress transfer={transfer} />}</Table.Td>
        </>
      )}
      <Table.Td>
        <Group gap={6} justify="end" wrap="nowrap">
          {isTransferActive(transfer) && (
            <Button variant="default" onClick={() => pauseTransfer(transfer)}>
              Pause
            </Button>
          )}
          {(state === 'paused' || state === 'failed') && (
            <Button variant="default" onClick={() => resumeTransfer(transfer)}>
              Resume
            </Button>
          )}
          {importId && (
            <CompareWithPrevious transfer={transfer} importId={importId} previousTransfer={previousTransfer} />
          )}
          <CloseButton
            aria-label={`${importId ? 'Hide' : 'Discard'} ${file.name}`}
            onClick={() => discardTransfer(transfer)}
          />
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

/** The editable product, version and partial cells of a transfer that has not been submitted. */
function DraftCells({ transfer: { key, file, product, version, partial } }: { transfer: Transfer }) {
  const products = new Set(useReleases().data?.map((release) => release.product));
  return (
    <>
      <Table.Td>
        <Autocomplete
          aria-label={`Product of ${file.name}`}
          placeholder="Optional"
          maxLength={200}
          required={version !== '' || partial}
          data={[...products]}
          value={product}
          onChange={(value) => updateTransfer(key, { product: value })}
        />
      </Table.Td>
      <Table.Td>
        <TextInput
          aria-label={`Version of ${file.name}`}
          placeholder="Optional"
          maxLength={200}
          required={product !== '' || partial}
          value={version}
          onChange={({ target }) => updateTransfer(key, { version: target.value })}
        />
      </Table.Td>
      <Table.Td>
        <Checkbox
          label="Partial: contains only the files that changed"
          checked={partial}
          onChange={() => updateTransfer(key, { partial: !partial })}
        />
      </Table.Td>
    </>
  );
}

function TransferProgress({ transfer: { file, state, sentBytes, errorMessage } }: { transfer: Transfer }) {
  if (state === 'waiting') return <span className="text-dimmed">Waiting for the other uploads</span>;
  return (
    <>
      <div className="numeric">
        {state === 'sending' ? 'Sending' : state === 'paused' ? 'Paused at' : 'Stopped at'} {formatSize(sentBytes)} of{' '}
        {formatSize(file.size)}
      </div>
      <Progress
        aria-label={`Upload of ${file.name}`}
        size={4}
        mt={4}
        color={state === 'sending' ? undefined : 'gray'}
        value={(100 * sentBytes) / (file.size || 1)}
      />
      {errorMessage && (
        <div role="alert" className={state === 'failed' ? 'text-error wrap-anywhere' : 'text-warning wrap-anywhere'}>
          {errorMessage} {state === 'sending' && 'Trying again.'}
        </div>
      )}
    </>
  );
}

function ImportStatus({ id }: { id: string }) {
  const query = useApiQuery('getImport', { id });
  if (query.isPending) return <span className="text-dimmed">Received</span>;
  return (
    <QueryBoundary query={query}>
      {(importRecord) => (
        <>
          <StateBadge state={importRecord.state} label={importRecord.label} />
          <ImportProgress importRecord={importRecord} isCompact />
        </>
      )}
    </QueryBoundary>
  );
}

/** A button that compares an upload with the previous release or, if it has no product, with the previous upload. */
function CompareWithPrevious({
  transfer,
  importId,
  previousTransfer,
}: {
  transfer: Transfer;
  importId: string;
  previousTransfer: Transfer | undefined;
}) {
  const releases = useReleases().data ?? [];
  const release = releases.find(({ imports }) => imports.some(({ id }) => id === importId));
  const previousRelease = release && findPreviousRelease(releases, release);
  if (previousRelease)
    return <CompareButton from={previousRelease.id} to={release.id} fromLabel={previousRelease.version} isPrimary />;
  if (transfer.product || !previousTransfer?.importId) return null;
  return (
    <CompareButton from={previousTransfer.importId} to={importId} fromLabel={previousTransfer.file.name} isPrimary />
  );
}
