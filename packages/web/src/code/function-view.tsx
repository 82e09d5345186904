import type { FunctionDetail, FunctionSummary } from '@firmstack/api';
import { normalizeAddress } from '@firmstack/model/addresses';
import { Group, SegmentedControl, Title } from '@mantine/core';
import { useMemo } from 'react';
import { useApiQuery } from '../api/queries.ts';
import { useCanWrite } from '../api/server-status.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { TextLink } from '../components/text-link.tsx';
import { VirtualLines } from '../components/virtual-lines.tsx';
import { formatEnumLabel, formatQuantity } from '../format.ts';
import { getCodeUrl } from '../urls.ts';
import { useQueryParams } from '../use-query-params.ts';
import { FunctionHistory } from './function-history.tsx';
import { FunctionMatches } from './function-matches.tsx';
import { FunctionName } from './function-name.tsx';
import { createFunctionScope } from './function-scope.ts';
import { highlightC, splitIntoTokens } from './highlight.ts';
import { RenameButton } from './rename-button.tsx';
import { TokenLine } from './token-line.tsx';

const VIEW_LABELS = { c: 'C', disassembly: 'Disassembly', history: 'History', elsewhere: 'Elsewhere' };

interface DetailProps {
  analysisId: string;
  detail: FunctionDetail;
}

export function FunctionView({
  analysisId,
  address,
  functions,
}: {
  analysisId: string;
  address: string;
  functions: FunctionSummary[];
}) {
  const [{ view: requestedView = '' }, setQueryParams] = useQueryParams();
  const view = Object.hasOwn(VIEW_LABELS, requestedView) ? requestedView : 'c';
  const canWrite = useCanWrite();
  return (
    <QueryBoundary query={useApiQuery('getFunction', { id: analysisId, address })}>
      {(detail) => (
        <div className="pane" key={address}>
          <div className="toolbar">
            <Title order={2} className="truncate" maw="40%">
              <FunctionName summary={detail} />
            </Title>
            <span className="text-dimmed numeric">
              <span className="mono">{detail.address}</span> · {formatQuantity(detail.size, 'byte')}
            </span>
            {detail.name_from && (
              <TextLink to={getCodeUrl(detail.name_from.analysis_id, detail.name_from.address)}>
                Name inferred from a match
              </TextLink>
            )}
            <Group gap={6} className="align-end">
              {canWrite && <RenameButton analysisId={analysisId} summary={detail} />}
              <SegmentedControl
                aria-label="View"
                data={Object.entries(VIEW_LABELS).map(([value, label]) => ({ value, label }))}
                value={view}
                onChange={(value) => setQueryParams({ view: value === 'c' ? null : value })}
              />
            </Group>
          </div>
          {detail.note && (
            <div className="caption note wrap-anywhere">
              {detail.note}
              {detail.note_from && ' (from a matched function)'}
            </div>
          )}
          {view === 'history' && <FunctionHistory analysisId={analysisId} address={detail.address} />}
          {view === 'elsewhere' && <FunctionMatches analysisId={analysisId} address={detail.address} />}
          {(view === 'c' || view === 'disassembly') && (
            <div className="with-sidebar">
              <div className="pane">
                {view === 'c' ? (
                  <DecompiledSource analysisId={analysisId} detail={detail} functions={functions} />
                ) : (
                  <Disassembly analysisId={analysisId} detail={detail} />
                )}
              </div>
              <ReferenceSidebar analysisId={analysisId} detail={detail} />
            </div>
          )}
        </div>
      )}
    </QueryBoundary>
  );
}

function DecompiledSource({ analysisId, detail, functions }: DetailProps & { functions: FunctionSummary[] }) {
  const [{ line: requestedLine }] = useQueryParams();
  const { code, callees } = detail;
  const lines = useMemo(() => highlightC(code?.trimEnd() ?? ''), [code]);
  const functionScope = useMemo(
    () => createFunctionScope(analysisId, [detail, ...callees], functions),
    [analysisId, detail, callees, functions],
  );
  if (code === null) {
    return <EmptyState title={`No C: decompiling ${formatEnumLabel(detail.status)}`}>{detail.error}</EmptyState>;
  }
  return (
    <VirtualLines
      label="Decompiled C"
      lineCount={lines.length}
      highlightedIndex={requestedLine ? Number(requestedLine) - 1 : undefined}
    >
      {(index) => <TokenLine tokens={lines[index] ?? []} scope={functionScope} />}
    </VirtualLines>
  );
}

function Disassembly({ analysisId, detail: { disassembly, callees } }: DetailProps) {
  const lines = useMemo(() => disassembly.trimEnd().split('\n'), [disassembly]);
  if (disassembly === '') return <EmptyState title="This function has no instructions in this program" />;
  const calleesByAddress = new Map(callees.map((callee) => [normalizeAddress(callee.address), callee]));
  // Capture groups: 1 is the address, 2 the mnemonic and 3 the operands.
  const parseInstruction = (index: number) => /^(\S*)\s*(\S*)\s*(.*)$/.exec(lines[index] ?? '') ?? [];
  return (
    <VirtualLines
      label="Disassembly"
      lineCount={lines.length}
      getGutterText={(index) => parseInstruction(index)[1] ?? ''}
    >
      {(index) => {
        const [, , mnemonic = '', operands = ''] = parseInstruction(index);
        const callee = operands.startsWith('0x') ? calleesByAddress.get(normalizeAddress(operands)) : undefined;
        const tokens = splitIntoTokens(operands).map(({ text }) => ({
          text,
          className: /^\d/.test(text) ? 'tok-number' : '',
        }));
        return (
          <>
            <span className="tok-keyword">{mnemonic.padEnd(9)} </span>
            <TokenLine tokens={tokens} />{' '}
            {callee && (
              <TextLink to={getCodeUrl(analysisId, callee.address, { view: 'disassembly' })}>{callee.name}</TextLink>
            )}
          </>
        );
      }}
    </VirtualLines>
  );
}

function ReferenceSidebar({ analysisId, detail: { callers, callees, strings } }: DetailProps) {
  return (
    <aside aria-label="References">
      {Object.entries({ Callers: callers, Calls: callees }).map(([title, functions]) => (
        <section key={title} aria-label={title}>
          <h3>
            {title} <span className="text-dimmed">{functions.length}</span>
          </h3>
          {functions.map((summary) => (
            <div key={summary.address} className="truncate">
              <TextLink to={getCodeUrl(analysisId, summary.address)}>
                <FunctionName summary={summary} />
              </TextLink>
            </div>
          ))}
        </section>
      ))}
      <section aria-label="Strings">
        <h3>
          Strings <span className="text-dimmed">{strings.length}</span>
        </h3>
        {[...new Set(strings)].map((text) => (
          <div key={text} className="mono truncate tok-string" title={text}>
            {JSON.stringify(text)}
          </div>
        ))}
      </section>
    </aside>
  );
}
