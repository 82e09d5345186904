import { useVirtualizer } from '@tanstack/react-virtual';
import { type HTMLAttributes, type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';

const ROW_HEIGHT_PX = 26;
/** The number of rows by which Page Up and Page Down move the selection. */
const PAGE_STEP_ROW_COUNT = 20;

interface Props<Item> {
  label: string;
  items: Item[];
  /** The index of the selected item in `items`, or -1 if none is selected. */
  selectedIndex: number;
  /** `replace` is true for keyboard navigation, which must not add browser history entries. */
  onSelect(item: Item, options: { replace: boolean }): void;
  /** Handles a key that the list does not handle itself. Returns true if it handled `key`. */
  onItemKeyDown?(key: string, item: Item): boolean;
  role?: 'listbox' | 'tree';
  getRowProps?(item: Item): HTMLAttributes<HTMLDivElement>;
  children(item: Item): ReactNode;
}

/** A virtualized single-selection list. It is one tab stop, and only the visible rows are rendered. */
export function VirtualList<Item>(props: Props<Item>) {
  const { label, items, selectedIndex, onSelect, onItemKeyDown, role = 'listbox', getRowProps, children } = props;
  const id = useId();
  const scrollRef = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scrollRef.current,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: 10,
  });

  useEffect(() => {
    if (selectedIndex >= 0) virtualizer.scrollToIndex(selectedIndex);
  }, [selectedIndex, virtualizer]);

  function handleKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const rowOffsetsByKey = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_STEP_ROW_COUNT,
      PageUp: -PAGE_STEP_ROW_COUNT,
      End: Infinity,
      Home: -Infinity,
    };
    const rowOffset = rowOffsetsByKey[event.key as keyof typeof rowOffsetsByKey];
    const item = items[rowOffset ? Math.max(0, Math.min(items.length - 1, selectedIndex + rowOffset)) : selectedIndex];
    if (item === undefined) return;
    if (rowOffset) onSelect(item, { replace: true });
    if (rowOffset || onItemKeyDown?.(event.key, item)) event.preventDefault();
  }

  const containerAttributes = {
    role,
    tabIndex: 0,
    onKeyDown: handleKeyDown,
    'aria-label': label,
    'aria-activedescendant': selectedIndex >= 0 ? `${id}-${selectedIndex}` : undefined,
  };
  return (
    <div ref={scrollRef} className="virtual-list scroll-area" {...containerAttributes}>
      <div style={{ height: virtualizer.getTotalSize(), position: 'relative' }}>
        {virtualizer.getVirtualItems().map(({ index, start: topPx, size: heightPx }) => {
          const item = items[index] as Item;
          const rowAttributes = {
            id: `${id}-${index}`,
            role: role === 'tree' ? 'treeitem' : 'option',
            'aria-selected': index === selectedIndex,
            onClick: () => onSelect(item, { replace: false }),
            ...getRowProps?.(item),
          };
          return (
            <div
              key={index}
              className="list-row"
              style={{ height: heightPx, translate: `0 ${topPx}px` }}
              {...rowAttributes}
            >
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
