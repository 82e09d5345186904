import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef } from 'react';

export const LINE_HEIGHT_PX = 20;

/** Up to this line count, every line is rendered, so that the browser's find, select and copy cover all the text. */
const MAX_FULLY_RENDERED_LINES = 1500;

/** Returns the number of lines to render outside the viewport. */
export const getOverscan = (lineCount: number) => (lineCount <= MAX_FULLY_RENDERED_LINES ? lineCount : 30);

interface Props {
  label: string;
  lineCount: number;
  getGutterText?(index: number): string | number;
  /** The index of a line to highlight and scroll to. */
  highlightedIndex?: number | undefined;
  children(index: number): ReactNode;
}

/** A virtualized view of numbered lines of monospaced text. */
export function VirtualLines({
  label,
  lineCount,
  getGutterText = (index) => index + 1,
  highlightedIndex,
  children,
}: Props) {
  const scrollRef = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: lineCount,
    getScrollElement: () => scrollRef.current,
    estimateSize: () => LINE_HEIGHT_PX,
    overscan: getOverscan(lineCount),
    paddingStart: 6,
    paddingEnd: 6,
  });

  useEffect(() => {
    if (highlightedIndex !== undefined && highlightedIndex >= 0)
      virtualizer.scrollToIndex(highlightedIndex, { align: 'center' });
  }, [highlightedIndex, virtualizer]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
    <section ref={scrollRef} className="code scroll-area" aria-label={label} tabIndex={0}>
      <div
        style={{
          height: virtualizer.getTotalSize(),
          position: 'relative',
          '--gutter-digits': String(getGutterText(lineCount - 1)).length,
        }}
      >
        {virtualizer.getVirtualItems().map(({ index, start: topPx }) => (
          <div
            key={index}
            className="code-line"
            data-highlighted={index === highlightedIndex || undefined}
            style={{ top: topPx }}
          >
            <span className="gutter">{getGutterText(index)}</span>
            <span>{children(index)}</span>
          </div>
        ))}
      </div>
    </section>
  );
}
