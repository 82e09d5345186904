import { Table } from '@mantine/core';
import { POLL_INTERVAL_MS } from '../api/computed-list.ts';
import { useApiQuery } from '../api/queries.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { ReleaseLinks } from '../components/release-links.tsx';
import { TextLink } from '../components/text-link.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { formatQuantity } from '../format.ts';
import { getCodeUrl } from '../urls.ts';

interface Props {
  analysisId: string;
  address: string;
}

/** Lists the functions in other programs that have the same code. */
export function FunctionMatches({ analysisId, address }: Props) {
  const query = useApiQuery(
    'listFunctionMatches',
    { id: analysisId, address, limit: 200 },
    { refetchInterval: ({ state }) => (state.data?.coverage.state === 'syncing' ? POLL_INTERVAL_MS : false) },
  );
  return (
    <QueryBoundary query={query}>
      {({ items, next, distinctive, coverage }) => (
        <div className="scroll-area">
          {!distinctive && <EmptyState title="This function is too small to be matched in other programs" />}
          {distinctive && coverage.programs_not_analysed > 0 && (
            <WarningNote>
              Not searched: {formatQuantity(coverage.programs_not_analysed, 'program')} without an analysis.
            </WarningNote>
          )}
          {next && <WarningNote>These are the first {items.length} matches.</WarningNote>}
          <Table>
            <Table.Tbody>
              {items.map((match) => (
                <Table.Tr key={`${match.analysis_id} ${match.function.address}`}>
                  <Table.Td>
                    <TextLink mono to={getCodeUrl(match.analysis_id, match.function.address)}>
                      {match.function.name}
                    </TextLink>
                  </Table.Td>
                  <Table.Td className="mono wrap-anywhere">{match.used_by[0]?.path}</Table.Td>
                  <Table.Td>
                    <ReleaseLinks locations={match.used_by} />
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
          {coverage.state === 'syncing' ? (
            <LoadingIndicator>Indexing the analyses</LoadingIndicator>
          ) : (
            distinctive && items.length === 0 && <EmptyState title="No other analyzed program has the same code" />
          )}
        </div>
      )}
    </QueryBoundary>
  );
}
