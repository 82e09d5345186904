import { formatSize, MiB } from '@firmstack/model/sizes';
import { Group, Pagination } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { client } from '../api/client.ts';
import { FilterInput } from '../components/filter-input.tsx';
import { useQueryParams } from '../use-query-params.ts';

/** The text and hex views fetch and show a file in windows of this size. */
const WINDOW_BYTES = MiB;

export interface StoredBlob {
  blake3: string;
  size: number;
}

/** Fetches up to `WINDOW_BYTES` bytes of a blob, starting at the byte offset `windowStart`. */
export function useByteWindow({ blake3, size }: StoredBlob, windowStart: number) {
  return useQuery({
    queryKey: ['getBlob', blake3, windowStart],
    async queryFn({ signal }) {
      if (size === 0) return new Uint8Array();
      const headers = { range: `bytes=${windowStart}-${windowStart + WINDOW_BYTES - 1}` };
      return new Uint8Array(await (await client.fetch('getBlob', { blake3 }, { headers, signal })).arrayBuffer());
    },
    staleTime: Infinity,
    gcTime: 10_000,
  });
}

/** Parses the hexadecimal `offset` query parameter, and returns it with the start of the window that contains it. */
export function useWindowPosition(size: number) {
  const [{ offset: offsetText = '' }] = useQueryParams();
  const parsedOffset = Number.parseInt(offsetText, 16);
  const offset = parsedOffset >= 0 && parsedOffset < size ? parsedOffset : undefined;
  return {
    offset,
    windowStart: (offset ?? 0) - ((offset ?? 0) % WINDOW_BYTES),
    isInvalid: offsetText !== '' && offset === undefined,
  };
}

export function WindowControls({ size }: { size: number }) {
  const [, setQueryParams] = useQueryParams();
  const { windowStart, isInvalid } = useWindowPosition(size);
  return (
    <Group gap="sm" className="align-end">
      <span className="text-dimmed numeric">
        {size > WINDOW_BYTES &&
          `${formatSize(windowStart)} to ${formatSize(Math.min(size, windowStart + WINDOW_BYTES))} of `}
        {formatSize(size)}
      </span>
      <Pagination
        size="sm"
        hideWithOnePage
        withPages={false}
        total={Math.ceil(size / WINDOW_BYTES)}
        value={windowStart / WINDOW_BYTES + 1}
        getControlProps={(control) => ({ 'aria-label': `The ${control} part` })}
        onChange={(page) => setQueryParams({ offset: ((page - 1) * WINDOW_BYTES).toString(16) })}
      />
      <FilterInput param="offset" placeholder="Go to offset (hex)" w={170} error={isInvalid} />
    </Group>
  );
}
