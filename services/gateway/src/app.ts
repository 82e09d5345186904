import { FirmstackError } from '@firmstack/model';
import express, { type Express } from 'express';
import type { Gateway } from './gateway.ts';
import { createErrorHandler } from './http/errors.ts';
import { mountRoutes } from './http/mount.ts';
import { createWebUiRouter } from './http/web.ts';
import { createAnalysisHandlers } from './routes/analyses.ts';
import { createFileComparisonHandlers } from './routes/file-comparisons.ts';
import { createFileHandlers } from './routes/files.ts';
import { createFunctionComparisonHandlers } from './routes/function-comparisons.ts';
import { createImportHandlers } from './routes/imports.ts';
import { createJobHandlers } from './routes/jobs.ts';
import { createMaintenanceHandlers } from './routes/maintenance.ts';
import { createNameHandlers } from './routes/names.ts';
import { createReleaseHandlers } from './routes/releases.ts';
import { createSearchHandlers } from './routes/search.ts';
import { createSignatureHandlers } from './routes/signatures.ts';
import { createSystemHandlers } from './routes/system.ts';
import { createResumableUploadRouter } from './uploads/tus-router.ts';

export function createApp(gateway: Gateway): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use((request, response, next) => {
    // Forbid scripts and framing in every response. Only the web UI overrides this policy.
    response.set({
      'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
      'referrer-policy': 'same-origin',
    });
    gateway.access.checkOrigin(request);
    next();
  });
  mountRoutes(app, gateway.access, {
    ...createSystemHandlers(gateway),
    ...createImportHandlers(gateway),
    ...createFileHandlers(gateway),
    ...createAnalysisHandlers(gateway),
    ...createReleaseHandlers(gateway),
    ...createFileComparisonHandlers(gateway),
    ...createFunctionComparisonHandlers(gateway),
    ...createSignatureHandlers(gateway),
    ...createNameHandlers(gateway),
    ...createSearchHandlers(gateway),
    ...createJobHandlers(gateway),
    ...createMaintenanceHandlers(gateway),
  });
  app.use(createResumableUploadRouter(gateway));
  app.use(createWebUiRouter());
  app.use((request) => {
    throw new FirmstackError('not_found', `There is no ${request.method} ${request.path}. See /api/openapi.json.`);
  });
  app.use(createErrorHandler(gateway.log));
  return app;
}
