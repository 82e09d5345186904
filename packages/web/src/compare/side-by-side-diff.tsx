import type { CodeRow } from '@firmstack/api';
import { ActionIcon } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { memo, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { FunctionScope } from '../code/function-scope.ts';
import type { Token } from '../code/highlight.ts';
import { TokenLine } from '../code/token-line.tsx';
import { getOverscan, LINE_HEIGHT_PX } from '../components/virtual-lines.tsx';
import { findChangedTokens } from './token-changes.ts';

export interface DiffSide {
  getTokens(line: { number: number; text: string }): Token[];
  scope?: FunctionScope | undefined;
}

interface Props {
  rows: CodeRow[];
  from: DiffSide;
  to: DiffSide;
  titles: [ReactNode, ReactNode];
}

/** A two-column diff that opens at the first change. The keys N and P scroll to the next and previous change. */
export function SideBySideDiff({ rows, from, to, titles }: Props) {
  const scrollRef = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scrollRef.current,
    estimateSize: () => LINE_HEIGHT_PX,
    overscan: getOverscan(rows.length),
  });
  // A change is a run of consecutive rows that differ.
  const changeStartRowIndexes = useMemo(
    () =>
      rows.flatMap((row, index) =>
        row.change !== 'same' && (rows[index - 1]?.change ?? 'same') === 'same' ? [index] : [],
      ),
    [rows],
  );
  const [currentChangeIndex, setCurrentChangeIndex] = useState(0);
  const [firstChangeRowIndex] = changeStartRowIndexes;
  useEffect(() => {
    if (firstChangeRowIndex !== undefined) virtualizer.scrollToIndex(firstChangeRowIndex, { align: 'center' });
  }, [firstChangeRowIndex, virtualizer]);

  function moveToChange(changeOffset: number) {
    if (changeStartRowIndexes.length === 0) return;
    const nextIndex = (currentChangeIndex + changeOffset + changeStartRowIndexes.length) % changeStartRowIndexes.length;
    setCurrentChangeIndex(nextIndex);
    virtualizer.scrollToIndex(changeStartRowIndexes[nextIndex] ?? 0, { align: 'center' });
  }
  useHotkeys([
    ['n', () => moveToChange(1)],
    ['p', () => moveToChange(-1)],
  ]);

  return (
    <>
      <div className="two-columns">
        <div className="caption">{titles[0]}</div>
        <div className="caption">
          {titles[1]}
          {changeStartRowIndexes.length > 0 && (
            <>
              <span className="align-end numeric">
                Change {currentChangeIndex + 1} of {changeStartRowIndexes.length}
              </span>
              <ActionIcon
                variant="default"
                size="sm"
                aria-label="Previous change"
                title="Previous change (P)"
                onClick={() => moveToChange(-1)}
              >
                <ChevronUp size={14} />
              </ActionIcon>
              <ActionIcon
                variant="default"
                size="sm"
                aria-label="Next change"
                title="Next change (N)"
                onClick={() => moveToChange(1)}
              >
                <ChevronDown size={14} />
              </ActionIcon>
            </>
          )}
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable */}
      <section ref={scrollRef} className="code scroll-area diff" aria-label="Differences" tabIndex={0}>
        <div style={{ height: virtualizer.getTotalSize(), position: 'relative' }}>
          {virtualizer.getVirtualItems().map(({ index, start: topPx }) => (
            <div
              key={index}
              ref={virtualizer.measureElement}
              data-index={index}
              className="diff-row"
              style={{ top: topPx }}
            >
              <DiffRow row={rows[index] as CodeRow} from={from} to={to} />
            </div>
          ))}
        </div>
      </section>
    </>
  );
}

const DiffRow = memo(({ row, from, to }: { row: CodeRow; from: DiffSide; to: DiffSide }) => {
  const fromTokens = row.from ? from.getTokens(row.from) : [];
  const toTokens = row.to ? to.getTokens(row.to) : [];
  const [removedIndexes, addedIndexes] = row.change === 'changed' ? findChangedTokens(fromTokens, toTokens) : [];
  const renderSide = (line: CodeRow['from'], change: string, sign: string, lineContent: ReactNode) => (
    <div className="diff-side" data-side={!line ? 'absent' : row.change === 'same' ? 'same' : change}>
      <span className="gutter">{line?.number}</span>
      <span className="diff-sign">{line && row.change !== 'same' && sign}</span>
      <span>{lineContent}</span>
    </div>
  );
  return (
    <>
      {renderSide(
        row.from,
        'removed',
        '−',
        <TokenLine tokens={fromTokens} scope={from.scope} highlightedIndexes={removedIndexes} />,
      )}
      {renderSide(
        row.to,
        'added',
        '+',
        <TokenLine tokens={toTokens} scope={to.scope} highlightedIndexes={addedIndexes} />,
      )}
    </>
  );
});
