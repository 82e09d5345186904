import { createCommand } from '../command.ts';
import { resolveConnection } from '../connection.ts';
import { reportImports, setExitCodeFromImports } from '../import-report.ts';
import { waitForImports } from '../polling.ts';
import { resolveImports } from '../references.ts';
import { printResult } from '../terminal.ts';

function createRestartCommand(name: 'retry' | 'reextract', description: string) {
  return createCommand(name)
    .description(description)
    .argument('<imports...>')
    .option('-w, --wait', 'wait until the imports finish')
    .action(async (references, options) => {
      const connection = await resolveConnection(options);
      const imports = await resolveImports(connection, references, { requireUnique: true });
      let restartedImports = await Array.fromAsync(imports, ({ id }) => connection.call(`${name}Import`, { id }));
      if (options.wait) {
        restartedImports = await waitForImports(connection, restartedImports);
        setExitCodeFromImports(restartedImports);
      }
      reportImports(options, restartedImports);
    });
}

export const retryCommand = createRestartCommand(
  'retry',
  'rerun only the stages that are unfinished or have incomplete results',
);

export const reextractCommand = createRestartCommand('reextract', 'rerun all stages from the uploaded file');

export const cancelCommand = createCommand('cancel')
  .description('cancel imports')
  .argument('<imports...>')
  .action(async (references, options) => {
    const connection = await resolveConnection(options);
    const imports = await resolveImports(connection, references, { requireUnique: true });
    reportImports(options, await Array.fromAsync(imports, ({ id }) => connection.call('cancelImport', { id })));
  });

export const rmCommand = createCommand('rm')
  .description('delete imports; run gc afterward to reclaim their disk space')
  .argument('<imports...>')
  .action(async (references, options) => {
    const connection = await resolveConnection(options);
    const imports = await resolveImports(connection, references, { requireUnique: true });
    const namesById = new Map(imports.map(({ id, name }) => [id, name]));
    for (const id of namesById.keys()) await connection.call('deleteImport', { id });
    printResult(options, { deleted: [...namesById.keys()] }, () =>
      [...namesById].map(([id, name]) => `Deleted ${id}  ${name}`),
    );
  });
