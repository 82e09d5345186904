// The import rules that `npm run lint` checks. docs/architecture.md describes the layers.

const ENGINE_PACKAGES = ['extract', 'media', 'ghidra', 'compare'];
const BASE_PACKAGES = ['runtime', 'config', 'model'];
const DOMAIN_DEPENDENCIES = [...ENGINE_PACKAGES, 'queue', 'archive', 'database', ...BASE_PACKAGES];

/** The workspace packages that the source of each package under packages/ may import, types included. */
const ALLOWED_IMPORTS = {
  model: [],
  config: ['model'],
  runtime: ['config', 'model'],
  database: ['model'],
  queue: ['database', ...BASE_PACKAGES],
  archive: ['database', ...BASE_PACKAGES],
  extract: ['media', ...BASE_PACKAGES],
  media: BASE_PACKAGES,
  ghidra: BASE_PACKAGES,
  compare: BASE_PACKAGES,
  domain: DOMAIN_DEPENDENCIES,
  api: ['model'],
  web: ['api', 'model'],
  cli: ['api', 'model'],
};

/** Server-side code that the CLI loads with `import()` for `up`, `doctor`, `backup` and `restore`. */
const CLI_LAZY_IMPORT_PATTERN = '^(packages/config/|deploy/src/|packages/domain/src/maintenance/backup/index\\.ts$)';

const WORKSPACE_DIR_PATTERN = '(?:packages/[^/]+|services/[^/]+|deploy)';
const SOURCE_PATH_PATTERN = `^(${WORKSPACE_DIR_PATTERN})/src/`;
const WORKSPACE_PATH_PATTERN = `^(?:${WORKSPACE_DIR_PATTERN}|test)/`;

const toPackagePattern = (names) => `^packages/(?:${names.join('|')})/`;
const toLibraryPattern = (names) => `(?:^|node_modules/(?:@types/)?)(?:${names.join('|')})(?:/|$)`;

const rules = [
  ...Object.entries(ALLOWED_IMPORTS).map(([name, allowedNames]) => ({
    name: `${name}-import-direction`,
    comment: `packages/${name} may import only these workspace packages: ${allowedNames.join(', ') || 'none'}.`,
    from: { path: `^packages/${name}/src/` },
    to: {
      path: WORKSPACE_PATH_PATTERN,
      pathNot: [toPackagePattern([name, ...allowedNames]), ...(name === 'cli' ? [CLI_LAZY_IMPORT_PATTERN] : [])],
    },
  })),
  {
    name: 'service-import-direction',
    comment: 'A service may import the API contract, packages/domain and its dependencies.',
    from: { path: '^(services/[^/]+)/src/' },
    to: {
      path: WORKSPACE_PATH_PATTERN,
      pathNot: ['^$1/', toPackagePattern(['api', 'domain', ...DOMAIN_DEPENDENCIES])],
    },
  },
  {
    name: 'deploy-import-direction',
    comment: 'deploy may import the dependencies of packages/domain. It runs the services as child processes.',
    from: { path: '^deploy/src/' },
    to: { path: WORKSPACE_PATH_PATTERN, pathNot: ['^deploy/', toPackagePattern(DOMAIN_DEPENDENCIES)] },
  },
  {
    name: 'unlisted-package',
    comment: 'Add the package to ALLOWED_IMPORTS in .dependency-cruiser.js.',
    from: { path: '^packages/[^/]+/src/', pathNot: toPackagePattern(Object.keys(ALLOWED_IMPORTS)) },
    to: {},
  },
  {
    name: 'cli-lazy-import',
    comment: 'Load server-side code with import(), so that the other commands start without it.',
    from: { path: '^packages/cli/src/' },
    to: { path: CLI_LAZY_IMPORT_PATTERN, dependencyTypesNot: ['dynamic-import', 'type-only'] },
  },
  {
    name: 'no-server-library-in-engine',
    comment: 'extract, media, ghidra and compare must not import a Postgres, RabbitMQ or HTTP library.',
    from: { path: `${toPackagePattern(ENGINE_PACKAGES)}src/` },
    to: { path: toLibraryPattern(['pg', 'kysely', 'amqplib', 'express', 'http', 'https', 'http2']) },
  },
  {
    name: 'no-express-in-domain',
    comment: 'Only the gateway handles HTTP requests.',
    from: { path: '^packages/domain/src/' },
    to: { path: toLibraryPattern(['express']) },
  },
  {
    name: 'no-sql-in-route',
    comment: 'Move the query to packages/domain.',
    from: { path: '^services/[^/]+/src/routes/' },
    to: { path: toLibraryPattern(['kysely', 'pg']) },
  },
  {
    name: 'no-relative-import-across-packages',
    comment: 'Import another package by its @firmstack name. Do not import test code from src.',
    from: { path: SOURCE_PATH_PATTERN },
    to: { dependencyTypes: ['local'], pathNot: ['^$1/src/', '(^|/)package\\.json$'] },
  },
  {
    name: 'no-unresolved-import',
    comment: 'The file does not exist, or the dependency is missing from the package.json of the importer.',
    from: {},
    to: { couldNotResolve: true },
  },
  {
    name: 'no-import-cycle',
    comment: 'Runtime imports form a cycle. `import type` does not count.',
    from: {},
    to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'type-import'] } },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^packages/web/dist/' },
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
