import type { FileChange } from '@firmstack/api';
import { SIDES, type Side } from '@firmstack/model/comparisons';
import { formatSize, KiB } from '@firmstack/model/sizes';
import { Stack } from '@mantine/core';
import { useMemo } from 'react';
import { hasHttpStatus } from '../api/client.ts';
import { useApiQuery } from '../api/queries.ts';
import { splitIntoTokens } from '../code/highlight.ts';
import { PathTitle } from '../components/path-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { EntryProperties } from '../files/entry-properties.tsx';
import { MediaView } from '../files/media-view.tsx';
import { getFilesUrl } from '../urls.ts';
import { toDiffRows } from './diff-rows.ts';
import { FieldChanges } from './field-changes.tsx';
import { formatDifferences } from './format-differences.ts';
import { type DiffSide, SideBySideDiff } from './side-by-side-diff.tsx';
import type { SideLabels } from './side-labels.ts';

/** A text file up to this size is shown in full. For a larger file, only the context of each change is shown. */
const MAX_FULL_TEXT_BYTES = 256 * KiB;

const PLAIN_TEXT_SIDE: DiffSide = { getTokens: ({ text }) => splitIntoTokens(text) };

interface Props {
  file: FileChange;
  labels: SideLabels;
}

export function FileDiff({ file, labels }: Props) {
  const { path, change, from, to, gap } = file;
  const entries = [from, to].filter((entry) => entry !== null);
  const mayBeText =
    from?.blake3 !== to?.blake3 &&
    change !== 'unknown' &&
    entries.every((entry) => entry.blake3 && !entry.media && !entry.architecture && !entry.format);
  return (
    <>
      <div className="toolbar">
        <PathTitle path={path} />
        <StateBadge state={change} />
        <span className="text-dimmed wrap-anywhere">{formatDifferences(file)}</span>
      </div>
      {gap && (
        <WarningNote>
          {gap.status === 'partial'
            ? `${labels[gap.side]} is a partial update with no release before it`
            : `In ${labels[gap.side]}, ${gap.path || 'the upload'} is ${gap.status}`}
          , so it is not known whether this changed.
        </WarningNote>
      )}
      <FieldChanges file={file} labels={labels} />
      {mayBeText ? <TextFileDiff file={file} labels={labels} /> : <EntryComparison file={file} labels={labels} />}
    </>
  );
}

function SideTitle({ file, labels, side }: Props & { side: Side }) {
  const entry = file[side];
  return (
    <span className="truncate">
      <b>{labels[side]}</b> ·{' '}
      {entry ? (
        <>
          <TextLink to={getFilesUrl(entry.import_id, entry.path)}>Open in Files</TextLink>
          {entry.type === 'file' && ` · ${formatSize(entry.size)}`}
        </>
      ) : file.change === 'unknown' ? (
        'not seen'
      ) : (
        'absent'
      )}
    </span>
  );
}

/** Shows both entries side by side, for a change that has no text diff. */
function EntryComparison({ file, labels }: Props) {
  return (
    <div className="two-columns scroll-area">
      {SIDES.map((side) => {
        const entry = file[side];
        return (
          <section key={side} aria-label={labels[side]}>
            <div className="caption">
              <SideTitle file={file} labels={labels} side={side} />
            </div>
            {entry && (
              <Stack p="md">
                {entry.media && entry.blake3 && (
                  <MediaView importId={entry.import_id} blake3={entry.blake3} kind={entry.media} />
                )}
                <EntryProperties entry={entry} />
              </Stack>
            )}
          </section>
        );
      })}
    </div>
  );
}

function TextFileDiff({ file, labels }: Props) {
  const { from, to } = file;
  const isShownInFull = Math.max(from?.size ?? 0, to?.size ?? 0) <= MAX_FULL_TEXT_BYTES;
  const query = useApiQuery('compareText', {
    from: from?.blake3 ?? undefined,
    to: to?.blake3 ?? undefined,
    // `context` is a line count. A file has at most as many lines as bytes, so this value covers every line.
    context: isShownInFull ? MAX_FULL_TEXT_BYTES : 3,
  });
  const rows = useMemo(() => query.data?.hunks.flatMap(toDiffRows) ?? [], [query.data]);
  if (hasHttpStatus(query.error, 413) || query.data?.hunks.length === 0)
    return <EntryComparison file={file} labels={labels} />;
  return (
    <QueryBoundary query={query}>
      {({ coarse }) => (
        <>
          {coarse && (
            <WarningNote>The diff timed out, so the lines are shown side by side without alignment.</WarningNote>
          )}
          {!isShownInFull && (
            <div className="caption">The file is long, so only the lines around each change are shown.</div>
          )}
          <SideBySideDiff
            rows={rows}
            from={PLAIN_TEXT_SIDE}
            to={PLAIN_TEXT_SIDE}
            titles={[
              <SideTitle key="from" file={file} labels={labels} side="from" />,
              <SideTitle key="to" file={file} labels={labels} side="to" />,
            ]}
          />
        </>
      )}
    </QueryBoundary>
  );
}
