import { Select } from '@mantine/core';
import { useComputedList } from '../api/computed-list.ts';
import { useApiQuery } from '../api/queries.ts';
import { FunctionDiff } from '../compare/function-diff.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { getCodeUrl } from '../urls.ts';
import { useQueryParams } from '../use-query-params.ts';
import { FunctionName } from './function-name.tsx';

interface Props {
  analysisId: string;
  address: string;
}

export function FunctionHistory({ analysisId, address }: Props) {
  const [{ product: requestedProduct }, setQueryParams] = useQueryParams();
  const locations = useApiQuery('getAnalysis', { id: analysisId }).data?.used_by ?? [];
  const products = [...new Set(locations.flatMap(({ product }) => product ?? []))];
  const product = requestedProduct ?? products[0];
  return (
    <>
      {products.length > 1 && (
        <div className="toolbar">
          <Select
            aria-label="Product"
            data={products}
            value={product}
            onChange={(value) => setQueryParams({ product: value })}
          />
        </div>
      )}
      <HistorySteps analysisId={analysisId} address={address} product={product} />
    </>
  );
}

function HistorySteps({ analysisId, address, product }: Props & { product: string | undefined }) {
  const [{ step: requestedVersion }, setQueryParams] = useQueryParams();
  return (
    <QueryBoundary query={useComputedList('getFunctionHistory', { id: analysisId, address, product })}>
      {({ state, items }) => {
        if (state === 'pending') return <LoadingIndicator>Tracing the function across releases</LoadingIndicator>;
        const historySteps = items.toReversed();
        const selectedStep =
          historySteps.find(({ version }) => version === requestedVersion) ??
          historySteps.find(({ change }) => change === 'modified') ??
          historySteps[0];
        if (!selectedStep)
          return (
            <EmptyState title="No release contains this program">
              Upload it with a product and a version to see the history of its functions.
            </EmptyState>
          );
        const { previous, analysis_id } = selectedStep;
        return (
          <>
            <div className="pane compact-list" style={{ '--row-count': historySteps.length }}>
              <VirtualList
                label="Releases"
                items={historySteps}
                selectedIndex={historySteps.indexOf(selectedStep)}
                onSelect={({ version }, options) => setQueryParams({ step: version }, options)}
              >
                {(historyStep) => (
                  <>
                    <b className="truncate" style={{ minWidth: 90 }}>
                      {historyStep.version}
                    </b>
                    <span style={{ minWidth: 90 }}>
                      <StateBadge
                        state={historyStep.change}
                        label={historyStep.change === 'present' ? 'First seen' : undefined}
                      />
                    </span>
                    {historyStep.function && <FunctionName summary={historyStep.function} />}
                    <span className="text-dimmed truncate">{historyStep.detail}</span>
                  </>
                )}
              </VirtualList>
            </div>
            {previous && analysis_id ? (
              <FunctionDiff
                key={selectedStep.version}
                from={{ analysisId: previous.analysis_id, label: previous.version }}
                to={{ analysisId: analysis_id, label: selectedStep.version }}
                addressParams={{ from_address: previous.address }}
              />
            ) : (
              <EmptyState title={`There is nothing to compare ${selectedStep.version} with`}>
                {analysis_id && selectedStep.function && (
                  <TextLink to={getCodeUrl(analysis_id, selectedStep.function.address)}>
                    Open the function in {selectedStep.version}
                  </TextLink>
                )}
              </EmptyState>
            )}
          </>
        );
      }}
    </QueryBoundary>
  );
}
