import type { signatureRoutes } from '@firmstack/api';
import { listFunctionMatches, measureSignatureCoverage, requestSignatureSync } from '@firmstack/domain/comparisons';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';
import { toFunctionSummary } from '../response-mappers/analyses.ts';

export function createSignatureHandlers(gateway: Gateway): Handlers<typeof signatureRoutes> {
  const { db } = gateway;
  return {
    syncSignatures: () => requestSignatureSync(db, { retry: true }).then(() => measureSignatureCoverage(db)),
    getSignatureCoverage: () => measureSignatureCoverage(db),

    async listFunctionMatches({ id, address, ...page }, { response }) {
      const { isPending, ...result } = await listFunctionMatches(gateway, id, address, page);
      if (isPending) response.status(202);
      const items = result.items.map(({ named, locations }) => ({
        analysis_id: named.analysis_id,
        function: toFunctionSummary(named),
        used_by: locations,
      }));
      return { ...result, items };
    },
  };
}
