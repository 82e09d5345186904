import type { SearchKind, SearchMode } from '@firmstack/model/search';
import { Group, SegmentedControl, Select, Title } from '@mantine/core';
import { EmptyState } from '../components/empty-state.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { PageTitle } from '../components/page-title.tsx';
import { ReleaseFilter } from '../releases/release-filter.tsx';
import { useQueryParams } from '../use-query-params.ts';
import { SearchResults } from './search-results.tsx';

const KIND_LABELS: Record<SearchKind, string> = { path: 'Paths', symbol: 'Names', string: 'Strings', code: 'Code' };
const MODE_LABELS: Record<SearchMode, string> = {
  substring: 'Contains',
  identifier: 'Whole identifier',
  regex: 'Regular expression',
};

const toSelectOptions = (labels: object) => Object.entries(labels).map(([value, label]) => ({ value, label }));

/** Returns `key` if it is a key of `labels`, and undefined otherwise. */
const parseOptionKey = <LabelMap extends object>(labels: LabelMap, key = '') =>
  Object.hasOwn(labels, key) ? (key as keyof LabelMap) : undefined;

export function SearchPage() {
  const [{ q: searchText, product, version, ...otherParams }, setQueryParams] = useQueryParams();
  const kind = parseOptionKey(KIND_LABELS, otherParams.kind);
  const mode = parseOptionKey(MODE_LABELS, otherParams.mode) ?? 'substring';
  return (
    <div className="page">
      <PageTitle>{searchText ? `Search for ${searchText}` : 'Search'}</PageTitle>
      <Title>Search</Title>
      <Group gap="sm">
        <FilterInput placeholder="Name, string, path or code" flex={1} miw={240} autoFocus />
        <Select
          aria-label="Match"
          w={160}
          allowDeselect={false}
          data={toSelectOptions(MODE_LABELS)}
          value={mode}
          onChange={(value) => setQueryParams({ mode: value })}
        />
        <SegmentedControl
          aria-label="Look in"
          data={toSelectOptions({ all: 'All', ...KIND_LABELS })}
          value={kind ?? 'all'}
          onChange={(value) => setQueryParams({ kind: value === 'all' ? null : value })}
        />
        <ReleaseFilter />
      </Group>
      <div className="card">
        {searchText ? (
          <SearchResults input={{ q: searchText, mode, kind: kind && [kind], product, version, limit: 50 }} />
        ) : (
          <EmptyState title="Search every release">
            Finds function names, strings, file paths and lines of decompiled C.
          </EmptyState>
        )}
      </div>
    </div>
  );
}
