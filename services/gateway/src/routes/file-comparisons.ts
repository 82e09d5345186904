import type { fileComparisonRoutes } from '@firmstack/api';
import {
  compareReleaseFiles,
  compareReleasePrograms,
  diffTextBlobs,
  hasComparedPath,
} from '@firmstack/domain/comparisons';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';
import { EMPTY_PAGE, preparePendingResponse } from '../http/pending.ts';
import { toFileChange, toProgramChange } from '../response-mappers/comparisons.ts';

const EMPTY_COMPARISON = { counts: null, warnings: [], ...EMPTY_PAGE };

export function createFileComparisonHandlers(gateway: Gateway): Handlers<typeof fileComparisonRoutes> {
  const { archive, db } = gateway;
  return {
    async compareFiles(input, exchange) {
      const result = await compareReleaseFiles(db, input);
      if (!result) return preparePendingResponse(exchange, EMPTY_COMPARISON);
      return { state: 'completed', ...result, items: result.items.map(toFileChange) };
    },

    async comparePrograms(input, exchange) {
      const result = await compareReleasePrograms(db, input);
      if (!result) return preparePendingResponse(exchange, EMPTY_COMPARISON);
      return { state: 'completed', ...result, items: result.items.map(toProgramChange) };
    },

    findComparedPath: async (input) => ({ found: await hasComparedPath(gateway, input) }),

    async compareText({ context, ...hashes }) {
      const diff = await diffTextBlobs(archive, hashes, context);
      if (!diff) return { hunks: [], coarse: false, binary: true };
      const hunks = diff.hunks.map(({ fromStart, toStart, lines }) => ({
        from_start: fromStart,
        to_start: toStart,
        lines,
      }));
      return { hunks, coarse: diff.coarse, binary: false };
    },
  };
}
