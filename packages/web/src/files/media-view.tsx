import type { MediaKind } from '@firmstack/model/entries';
import { Stack } from '@mantine/core';
import { useState } from 'react';
import { client } from '../api/client.ts';
import { useApiQuery } from '../api/queries.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';

interface Props {
  importId: string;
  blake3: string;
  kind: MediaKind;
}

interface FfprobeMetadata {
  format?: { duration?: string };
  streams?: { codec_name?: string; width?: number; height?: number; sample_rate?: string }[];
}

/**
 * Shows the media stage's preview if there is one, and the original file otherwise. `<img>`, `<audio>` and `<video>`
 * never run scripts that a file contains.
 */
export function MediaView({ importId, blake3, kind }: Props) {
  const mediaQuery = useApiQuery('getMedia', { id: importId, blake3 });
  const [failedSrc, setFailedSrc] = useState<string>();
  if (mediaQuery.isPending) return <LoadingIndicator />;
  const src = mediaQuery.data?.preview
    ? client.buildUrl('getRendition', { id: importId, blake3, rendition: 'preview' })
    : client.buildUrl('getBlob', { blake3 });
  if (failedSrc === src) {
    return (
      <EmptyState title={`This browser cannot decode this ${kind}`}>
        {mediaQuery.data ? 'Download the file instead.' : 'An upload with “Convert media” gets previews of such files.'}
      </EmptyState>
    );
  }
  const elementProps = { src, className: 'media', onError: () => setFailedSrc(src) };
  const Player = kind === 'audio' ? 'audio' : 'video';
  return (
    <Stack gap="xs" align="start">
      {kind === 'image' ? (
        <img alt="Preview" {...elementProps} />
      ) : (
        <Player controls preload="metadata" {...elementProps} />
      )}
      {mediaQuery.data && <span className="text-dimmed">{formatMetadata(mediaQuery.data.metadata, kind)}</span>}
    </Stack>
  );
}

function formatMetadata({ streams = [], format }: FfprobeMetadata, kind: MediaKind): string {
  const parts = streams.map(({ codec_name, width, height, sample_rate }) =>
    [codec_name, width && `${width} × ${height}`, sample_rate && `${sample_rate} Hz`].filter(Boolean).join(' '),
  );
  if (kind !== 'image' && format?.duration) parts.push(`${Number(format.duration).toFixed(1)} s`);
  return parts.join(' · ');
}
