import type { functionComparisonRoutes } from '@firmstack/api';
import { compareAnalyses, compareFunctionCode, getFunctionHistory } from '@firmstack/domain/comparisons';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';
import { EMPTY_PAGE, preparePendingResponse } from '../http/pending.ts';
import { toFunctionSummary } from '../response-mappers/analyses.ts';
import { toFunctionPair } from '../response-mappers/comparisons.ts';

export function createFunctionComparisonHandlers(gateway: Gateway): Handlers<typeof functionComparisonRoutes> {
  return {
    async compareFunctions(input, exchange) {
      const result = await compareAnalyses(gateway, input);
      if (result.state === 'pending')
        return preparePendingResponse(exchange, { counts: null, error: result.lastError, ...EMPTY_PAGE });
      const items = result.items.map(({ pair, diff }) => ({ ...toFunctionPair(pair), ...diff }));
      return { state: 'completed', counts: result.counts, error: null, items, next: result.next };
    },

    async compareCode(input, exchange) {
      const result = await compareFunctionCode(gateway, input);
      if (!result) return preparePendingResponse(exchange, { pair: null, rows: [], coarse: false });
      return { state: 'completed', pair: toFunctionPair(result.pair), ...result.diff };
    },

    async getFunctionHistory({ id, ...input }, exchange) {
      const { product, steps } = await getFunctionHistory(gateway.db, { ...input, analysisId: id });
      if (!steps) return preparePendingResponse(exchange, { product, ...EMPTY_PAGE });
      const items = steps.map((step) => ({ ...step, function: step.function && toFunctionSummary(step.function) }));
      return { state: 'completed', product, items, next: null };
    },
  };
}
