import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeTree } from '../../test/support/images.ts';
import { createScratchDir } from '../../test/support/scratch.ts';
import { ROOT_DIR } from '../src/paths.ts';

const PACKAGE_NAMES = ['api', 'archive', 'cli', 'compare', 'config', 'database', 'domain', 'model', 'queue', 'runtime'];
const LIBRARY_NAMES = ['amqplib', 'express', 'kysely', 'pg'];

/** Rows of [file, its source, the rule that it violates]. A row without a rule must be accepted. */
const IMPORT_CASES = [
  ['packages/extract/src/a.ts', "import '@firmstack/database';", 'extract-import-direction'],
  ['packages/ghidra/src/a.ts', "import type { T } from '@firmstack/queue';", 'ghidra-import-direction'],
  ['packages/media/src/a.ts', "import '@firmstack/archive';", 'media-import-direction'],
  ...[...LIBRARY_NAMES, 'node:http'].map((name, index) => [
    `packages/compare/src/library-${index}.ts`,
    `import '${name}';`,
    'no-server-library-in-engine',
  ]),
  ['packages/queue/src/a.ts', "import '@firmstack/compare';", 'queue-import-direction'],
  ['packages/queue/src/b.ts', "import '@firmstack/archive';", 'queue-import-direction'],
  ['packages/archive/src/a.ts', "import '@firmstack/queue';", 'archive-import-direction'],
  ['packages/database/src/a.ts', "import '@firmstack/config';", 'database-import-direction'],
  ['packages/runtime/src/a.ts', "import '@firmstack/database';", 'runtime-import-direction'],
  ['packages/config/src/a.ts', "import '@firmstack/runtime';", 'config-import-direction'],
  ['packages/model/src/a.ts', "import '@firmstack/config';", 'model-import-direction'],
  ['packages/domain/src/a.ts', "import '@firmstack/api';", 'domain-import-direction'],
  ['packages/domain/src/b.ts', "import 'express';", 'no-express-in-domain'],
  ['packages/domain/src/c.ts', "import '@firmstack/compare'; import '@firmstack/queue'; import 'kysely';"],
  ['packages/api/src/a.ts', "import '@firmstack/config';", 'api-import-direction'],
  ['packages/web/src/a.tsx', "import '@firmstack/domain';", 'web-import-direction'],
  ['packages/cli/src/a.ts', "await import('@firmstack/domain');", 'cli-import-direction'],
  ['packages/cli/src/b.ts', "import '@firmstack/config';", 'cli-lazy-import'],
  ['packages/cli/src/c.ts', "import '@firmstack/api'; await import('@firmstack/config');"],
  ['packages/unlisted/src/a.ts', "import '@firmstack/model';", 'unlisted-package'],
  ['deploy/src/a.ts', "import '@firmstack/api';", 'deploy-import-direction'],
  ['services/gateway/src/a.ts', "import '@firmstack/cli';", 'service-import-direction'],
  ['services/gateway/src/routes/a.ts', "import 'kysely';", 'no-sql-in-route'],
  ['services/gateway/src/routes/b.ts', "import '@firmstack/domain'; import 'express';"],
  ['packages/api/src/b.ts', "import '../../model/src/index.ts';", 'no-relative-import-across-packages'],
  ['packages/api/test/a.ts', "import '../../model/src/index.ts';"],
  ['packages/api/test/b.ts', "import './missing.ts';", 'no-unresolved-import'],
  ['packages/model/src/cycle-a.ts', "import './cycle-b.ts';", 'no-import-cycle'],
  ['packages/model/src/cycle-b.ts', "import './cycle-a.ts';"],
  ['packages/model/src/type-cycle-a.ts', "import './type-cycle-b.ts'; export type T = 1;"],
  ['packages/model/src/type-cycle-b.ts', "import type { T } from './type-cycle-a.ts';"],
];

/** Creates a workspace with empty packages and libraries, linked as pnpm links them, and the files of IMPORT_CASES. */
async function createWorkspace() {
  const files = [
    ...PACKAGE_NAMES.flatMap((name) => [
      [`packages/${name}/package.json`, '{ "exports": "./src/index.ts" }'],
      [`packages/${name}/src/index.ts`, ''],
    ]),
    ...LIBRARY_NAMES.map((name) => [`node_modules/${name}/index.js`, '']),
    ...IMPORT_CASES,
  ];
  const dir = writeTree(await createScratchDir(), Object.fromEntries(files));
  await mkdir(join(dir, 'node_modules/@firmstack'));
  for (const name of PACKAGE_NAMES) await symlink(`../../packages/${name}`, join(dir, 'node_modules/@firmstack', name));
  return dir;
}

test('each import rule rejects its violation and accepts the permitted imports', async () => {
  const args = ['--config', join(ROOT_DIR, '.dependency-cruiser.js'), '--output-type=json'];
  const { stdout } = await execa('depcruise', [...args, 'deploy', 'packages', 'services'], {
    cwd: await createWorkspace(),
    preferLocal: true,
    localDir: ROOT_DIR,
  });
  const violations = JSON.parse(stdout).summary.violations.map(
    ({ from, rule }) => `${from} ${rule.severity} ${rule.name}`,
  );
  const expected = IMPORT_CASES.filter(([, , rule]) => rule).map(([file, , rule]) => `${file} error ${rule}`);
  expect(violations.sort()).toEqual(expected.sort());
});
