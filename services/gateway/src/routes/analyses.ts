import type { analysisRoutes } from '@firmstack/api';
import { mapPage } from '@firmstack/database';
import {
  generateSourceCode,
  getAnalysisDetail,
  getFinishedAnalysis,
  getFunctionDetail,
  getProgramName,
  listPrograms,
} from '@firmstack/domain/analyses';
import { listNamedFunctions } from '@firmstack/domain/annotations';
import { choosePrograms, getImport, getImportOverview } from '@firmstack/domain/imports';
import type { Gateway } from '../gateway.ts';
import { sendBlob, sendStream, setAttachmentName } from '../http/bytes.ts';
import type { Handlers } from '../http/mount.ts';
import { toFunctionDetail, toFunctionSummary, toProgramResponse } from '../response-mappers/analyses.ts';
import { toImportResponse } from '../response-mappers/imports.ts';
import { toRawImage } from '../uploads/options.ts';

export function createAnalysisHandlers(gateway: Gateway): Handlers<typeof analysisRoutes> {
  const { archive, db } = gateway;
  return {
    listPrograms: async ({ id, ...page }) =>
      mapPage(await listPrograms(db, (await getImport(db, id)).id, page), toProgramResponse),

    async choosePrograms({ id, paths, ...loadOptions }) {
      await choosePrograms(db, id, paths, toRawImage(loadOptions));
      return toImportResponse(await getImportOverview(db, id));
    },

    async getAnalysis({ id }) {
      const analysis = await getAnalysisDetail(db, id);
      const { profile, language, function_count, gap_count, analyzer_failures } = analysis;
      return {
        id,
        blake3: analysis.program,
        profile,
        ghidra_version: analysis.profile_description?.version ?? null,
        language,
        function_count,
        gap_count,
        analyzer_failures,
        used_by: analysis.locations,
      };
    },

    listFunctions: async ({ id, ...page }) =>
      mapPage(await listNamedFunctions(db, await getFinishedAnalysis(db, id), page), toFunctionSummary),

    getFunction: async ({ id, address }) => toFunctionDetail(await getFunctionDetail(gateway, id, address)),

    async getGzf({ id }, exchange) {
      const { gzf } = await getFinishedAnalysis(db, id);
      await sendBlob(exchange, archive, gzf, { fileName: `${await getProgramName(db, id)}.gzf` });
    },

    async getSource({ id }, exchange) {
      const { inventory_id } = await getFinishedAnalysis(db, id);
      setAttachmentName(exchange, `${await getProgramName(db, id)}.c`);
      exchange.response.type('text/plain; charset=utf-8');
      await sendStream(exchange, generateSourceCode(db, inventory_id));
    },
  };
}
