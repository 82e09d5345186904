import { QueryBoundary } from '../components/query-boundary.tsx';
import { VirtualLines } from '../components/virtual-lines.tsx';
import { type StoredBlob, useByteWindow, useWindowPosition } from './byte-window.tsx';

const BYTES_PER_ROW = 16;

export function HexView({ file }: { file: StoredBlob }) {
  const { windowStart, offset } = useWindowPosition(file.size);
  return (
    <QueryBoundary query={useByteWindow(file, windowStart)}>
      {(bytes) => (
        <VirtualLines
          key={windowStart}
          label="Hex"
          lineCount={Math.ceil(bytes.length / BYTES_PER_ROW)}
          getGutterText={(rowIndex) => (windowStart + rowIndex * BYTES_PER_ROW).toString(16).padStart(8, '0')}
          highlightedIndex={offset === undefined ? undefined : Math.floor((offset - windowStart) / BYTES_PER_ROW)}
        >
          {(rowIndex) => formatHexRow([...bytes.subarray(rowIndex * BYTES_PER_ROW, (rowIndex + 1) * BYTES_PER_ROW)])}
        </VirtualLines>
      )}
    </QueryBoundary>
  );
}

function formatHexRow(bytes: number[]): string {
  const hexColumn = bytes.map((byte, index) => byte.toString(16).padStart(2, '0') + (index === 7 ? ' ' : '')).join(' ');
  const asciiColumn = bytes.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '·')).join('');
  return `${hexColumn.padEnd(BYTES_PER_ROW * 3)}   ${asciiColumn}`;
}
