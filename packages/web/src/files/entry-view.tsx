import type { FileEntry, Import } from '@firmstack/api';
import { getBaseName } from '@firmstack/model/paths';
import { Box, Group, SegmentedControl } from '@mantine/core';
import { client } from '../api/client.ts';
import { DownloadButton } from '../components/download-button.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { PathTitle } from '../components/path-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { capitalizeFirst } from '../format.ts';
import { useQueryParams } from '../use-query-params.ts';
import { AnalyzeRawButton } from './analyze-raw-button.tsx';
import { type StoredBlob, useByteWindow, WindowControls } from './byte-window.tsx';
import { EntryProperties } from './entry-properties.tsx';
import { HexView } from './hex-view.tsx';
import { MediaView } from './media-view.tsx';
import { ProgramAction } from './program-action.tsx';
import { isProbablyText } from './text-detection.ts';
import { TextView } from './text-view.tsx';

export function EntryView({ importRecord, entry }: { importRecord: Import; entry: FileEntry }) {
  const { path, blake3, size, status } = entry;
  const warningMessage = importRecord.warnings.find((warning) => warning.path === path)?.message;
  return (
    <>
      <div className="toolbar">
        <PathTitle path={path || importRecord.name} />
        {blake3 && <FileActions importRecord={importRecord} entry={entry} file={{ blake3, size }} />}
      </div>
      {(status !== 'ok' || warningMessage) && (
        <WarningNote>
          {status !== 'ok' && `${capitalizeFirst(status)}, so it could not be read completely. `}
          {warningMessage}
        </WarningNote>
      )}
      {blake3 ? (
        <FileContent importId={importRecord.id} entry={entry} file={{ blake3, size }} />
      ) : (
        <EntryDetails entry={entry} />
      )}
    </>
  );
}

function FileActions({
  importRecord,
  entry: { path, media },
  file,
}: {
  importRecord: Import;
  entry: FileEntry;
  file: StoredBlob;
}) {
  const leadingBytes = useByteWindow(file, 0).data;
  const mayBeCode = leadingBytes && !media && !isProbablyText(leadingBytes);
  return (
    <Group gap={6} className="align-end">
      <ProgramAction
        importRecord={importRecord}
        path={path}
        fallback={mayBeCode && <AnalyzeRawButton importRecord={importRecord} path={path} />}
      />
      <DownloadButton
        href={client.buildUrl('getBlob', { blake3: file.blake3, name: getBaseName(path) || importRecord.name })}
      >
        Download
      </DownloadButton>
    </Group>
  );
}

function EntryDetails({ entry }: { entry: FileEntry }) {
  return (
    <Box p="md" className="scroll-area">
      <EntryProperties entry={entry} />
    </Box>
  );
}

function FileContent({ importId, entry, file }: { importId: string; entry: FileEntry; file: StoredBlob }) {
  const [{ view: requestedView = '' }, setQueryParams] = useQueryParams();
  const firstWindowQuery = useByteWindow(file, 0);
  const views = [...(entry.media ? [entry.media] : []), 'text', 'hex', 'details'];
  return (
    <QueryBoundary query={firstWindowQuery}>
      {(bytes) => {
        const view = views.includes(requestedView)
          ? requestedView
          : (entry.media ?? (isProbablyText(bytes) ? 'text' : 'hex'));
        const viewSelector = (
          <SegmentedControl
            aria-label="View"
            data={views.map((value) => ({ value, label: capitalizeFirst(value) }))}
            value={view}
            onChange={(value) => setQueryParams({ view: value }, { replace: true })}
          />
        );
        const ByteView = view === 'hex' ? HexView : TextView;
        return (
          <>
            <div className="toolbar">
              {viewSelector}
              {(view === 'hex' || view === 'text') && <WindowControls size={file.size} />}
            </div>
            {view === 'details' ? (
              <EntryDetails entry={entry} />
            ) : view === entry.media ? (
              <Box p="md" className="scroll-area">
                <MediaView importId={importId} blake3={file.blake3} kind={entry.media} />
              </Box>
            ) : file.size === 0 ? (
              <EmptyState title="This file is empty" />
            ) : (
              <ByteView file={file} />
            )}
          </>
        );
      }}
    </QueryBoundary>
  );
}
