import { Option } from '@commander-js/extra-typings';
import type { Activity } from '@firmstack/api';
import { IMPORT_STATES } from '@firmstack/model/imports';
import { createCommand } from '../command.ts';
import { resolveConnection } from '../connection.ts';
import { formatImportDetails, formatImportTable, setExitCodeFromImports } from '../import-report.ts';
import { isImportFinished, waitForImports } from '../polling.ts';
import { resolveImports } from '../references.ts';
import { dimText, formatCount, formatTable, printResult } from '../terminal.ts';

const MAX_LISTED_IMPORTS = 20;
const ACTIVE_STATES = IMPORT_STATES.filter((state) => !isImportFinished({ state }));

export const statusCommand = createCommand('status')
  .description('show slot usage and the latest imports, or the details of the specified imports')
  .argument('[imports...]')
  .option('-a, --all', `list all imports instead of the latest ${MAX_LISTED_IMPORTS}`)
  .option('--product <name>', 'list only imports of this product')
  .addOption(new Option('--state <state>', 'list only imports in this state').choices(IMPORT_STATES))
  .option('-w, --wait', 'first wait until the specified imports, or all active imports, finish')
  .action(async (references, options) => {
    const connection = await resolveConnection(options);
    const { product, state } = options;
    const hasReferences = references.length > 0;
    let imports = await resolveImports(connection, references);
    if (options.wait) {
      if (!hasReferences) imports = await connection.listItems('listImports', { product, state: ACTIVE_STATES });
      imports = await waitForImports(connection, imports);
      setExitCodeFromImports(imports);
    }
    if (hasReferences) {
      return printResult(options, { items: imports }, ({ items }) =>
        items.flatMap((item) => ['', ...formatImportDetails(item)]).slice(1),
      );
    }

    const { execution } = await connection.call('getActivity', { limit: 1 });
    const { items, next } = options.all
      ? { items: await connection.listItems('listImports', { product, state }), next: null }
      : await connection.call('listImports', { product, state, limit: MAX_LISTED_IMPORTS });
    printResult(options, { url: connection.baseUrl, execution, items, more: next !== null }, () => [
      ...formatTable([[dimText('Gateway'), connection.baseUrl], ...formatLaneRows(execution)]),
      '',
      ...(items.length > 0 ? formatImportTable(items) : ['No imports. `firmstack import FILE` adds one.']),
      ...(next === null ? [] : [dimText('There are more imports. Use --all to list them.')]),
    ]);
  });

function formatLaneRows(execution: Activity['execution']) {
  return Object.entries(execution).map(([lane, { slots, occupied, queued, limited_by }]) => {
    const usage = `${occupied} of ${formatCount(slots, 'slot')} busy, ${queued} queued`;
    const summary = limited_by
      ? `${usage}, limited by ${limited_by}`
      : slots > 0
        ? usage
        : `no consumer, ${queued} queued`;
    return [dimText(lane.replace(/^./, (firstLetter) => firstLetter.toUpperCase())), summary];
  });
}
