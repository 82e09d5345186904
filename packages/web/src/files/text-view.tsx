import { useMemo } from 'react';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { VirtualLines } from '../components/virtual-lines.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { type StoredBlob, useByteWindow, useWindowPosition } from './byte-window.tsx';

const MAX_LINE_LENGTH = 20_000;

export function TextView({ file }: { file: StoredBlob }) {
  const { windowStart, offset } = useWindowPosition(file.size);
  return (
    <>
      {windowStart > 0 && <WarningNote>Lines are counted from the start of this part of the file.</WarningNote>}
      <QueryBoundary query={useByteWindow(file, windowStart)}>
        {(bytes) => (
          <TextLines
            key={windowStart}
            bytes={bytes}
            highlightedOffset={offset === undefined ? undefined : offset - windowStart}
          />
        )}
      </QueryBoundary>
    </>
  );
}

function TextLines({ bytes, highlightedOffset }: { bytes: Uint8Array; highlightedOffset: number | undefined }) {
  const lines = useMemo(
    () =>
      new TextDecoder()
        .decode(bytes)
        .replace(/\r?\n$/, '')
        .split(/\r?\n/),
    [bytes],
  );
  // The line index is the number of line feeds (byte 10) before `highlightedOffset`.
  const highlightedIndex =
    highlightedOffset === undefined
      ? undefined
      : bytes.subarray(0, highlightedOffset).filter((byte) => byte === 10).length;
  return (
    <VirtualLines label="Text" lineCount={lines.length} highlightedIndex={highlightedIndex}>
      {(index) => (
        <>
          {lines[index]?.slice(0, MAX_LINE_LENGTH)}
          {(lines[index]?.length ?? 0) > MAX_LINE_LENGTH && (
            <span className="text-warning"> … truncated, see the Hex view</span>
          )}
        </>
      )}
    </VirtualLines>
  );
}
