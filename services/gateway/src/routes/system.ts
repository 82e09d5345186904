import type { systemRoutes } from '@firmstack/api';
import { createOpenApiDocument } from '@firmstack/api/openapi';
import { getScratchQuotas } from '@firmstack/config';
import { findCurrentProfile } from '@firmstack/domain/analyses';
import { assertReady, getActivity } from '@firmstack/domain/monitoring';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { Gateway } from '../gateway.ts';
import { streamChanges } from '../http/events.ts';
import type { Handlers } from '../http/mount.ts';
import { toActivityResponse } from '../response-mappers/activity.ts';
import { createMetricsReader } from '../response-mappers/metrics.ts';

/** The maximum time for which an event stream stays open after its session has ended. */
const REAUTHORIZE_INTERVAL_MS = 3000;

export function createSystemHandlers(gateway: Gateway): Handlers<typeof systemRoutes> {
  const { access, config, db } = gateway;
  const scratchQuotas = getScratchQuotas(config);
  const readMetrics = createMetricsReader(db);

  return {
    health: async () => ({ status: 'ok' }),

    ready: () => assertReady(gateway).then(() => ({ status: 'ready' })),

    getInfo: async (_input, { request }) => ({
      preparation_workers: config.preparation_workers,
      analysis_workers: config.analysis_workers,
      import_workspace_bytes: scratchQuotas.preparationBytes,
      analysis_workspace_bytes: scratchQuotas.analysisBytes,
      scheduling: config.scheduling,
      processing_enabled: config.processing_enabled,
      tools: Object.keys(config.tools),
      access: await access.authorize(request),
      token_required: access.needsToken(request),
      versions: {
        firmstack: packageJson.version,
        node: process.versions.node,
        ghidra: (await findCurrentProfile(db))?.description.version ?? null,
      },
    }),

    getActivity: async ({ limit }) => toActivityResponse(await getActivity(gateway, limit)),

    async getEvents(_input, { request, response }) {
      const checkAuthorization = () => void access.authorize(request).catch(() => response.destroy());
      using _timer = setInterval(checkAuthorization, REAUTHORIZE_INTERVAL_MS);
      await streamChanges(gateway, response);
    },

    signIn: async ({ token }, { request, response }) => ({
      access: await access.signIn(request, response, token.trim()),
    }),
    signOut: (_input, { request, response }) => access.signOut(request, response).then(() => ({})),

    async getMetrics(_input, { response }) {
      const { contentType, text } = await readMetrics();
      response.type(contentType).send(text);
    },

    getOpenApi: async () => createOpenApiDocument(packageJson.version),
  };
}
