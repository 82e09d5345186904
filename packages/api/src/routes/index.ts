import { analysisRoutes } from './analyses.ts';
import { fileComparisonRoutes } from './file-comparisons.ts';
import { fileRoutes } from './files.ts';
import { functionComparisonRoutes } from './function-comparisons.ts';
import { importRoutes } from './imports.ts';
import { jobRoutes } from './jobs.ts';
import { maintenanceRoutes } from './maintenance.ts';
import { nameRoutes } from './names.ts';
import { releaseRoutes } from './releases.ts';
import { searchRoutes } from './search.ts';
import { signatureRoutes } from './signatures.ts';
import { systemRoutes } from './system.ts';

export * from './analyses.ts';
export * from './file-comparisons.ts';
export * from './files.ts';
export * from './function-comparisons.ts';
export * from './imports.ts';
export * from './jobs.ts';
export * from './maintenance.ts';
export * from './names.ts';
export * from './releases.ts';
export * from './search.ts';
export * from './signatures.ts';
export * from './system.ts';

/** The route table. Each key is the route's OpenAPI operation id. */
export const routes = {
  ...systemRoutes,
  ...importRoutes,
  ...fileRoutes,
  ...analysisRoutes,
  ...releaseRoutes,
  ...fileComparisonRoutes,
  ...functionComparisonRoutes,
  ...signatureRoutes,
  ...nameRoutes,
  ...searchRoutes,
  ...jobRoutes,
  ...maintenanceRoutes,
};
