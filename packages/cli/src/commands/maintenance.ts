import type { RouteOutput } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import type { GatewayTaskKind, Progress } from '@firmstack/model/tasks';
import { createCommand } from '../command.ts';
import { type Connection, type ConnectionOptions, disableResponseTimeouts, resolveConnection } from '../connection.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { formatCounter, ProgressDisplay } from '../progress.ts';
import { applyStyle, formatCount, type Line, printResult } from '../terminal.ts';

const PHASE_LABELS: Record<string, string> = {
  verifying: 'Verifying',
  reading_packs: 'Reading packs',
  indexing_files: 'Indexing files',
  indexing_functions: 'Indexing functions',
  sweeping: 'Collecting garbage',
  compacting: 'Compacting packs',
};

interface MaintenanceRequest<Report> {
  /** The gateway tasks that the request runs. */
  taskKinds: GatewayTaskKind[];
  /** The phase to display until the first `progress` event arrives. */
  initialPhase: string;
  sendRequest: (connection: Connection) => Promise<Report>;
}

/** Sends a maintenance request, and displays the progress of its tasks until the response arrives. */
async function runMaintenance<Report>(
  options: ConnectionOptions,
  { taskKinds, initialPhase, sendRequest }: MaintenanceRequest<Report>,
): Promise<Report> {
  const { subscribeToTaskProgress } = await import('../task-progress.ts');
  await disableResponseTimeouts();
  const connection = await resolveConnection(options);
  using display = new ProgressDisplay();
  const showProgress = ({ phase, done, total }: Progress) => {
    const progressFields = total ? { fraction: done / total, detail: formatCounter(done, total) } : {};
    display.showRows([{ name: 'Archive', status: PHASE_LABELS[phase] ?? phase, ...progressFields }]);
  };
  showProgress({ phase: initialPhase, done: 0, total: null });
  using _subscription = subscribeToTaskProgress(connection, taskKinds, showProgress);
  return await sendRequest(connection);
}

export const checkCommand = createCommand('check')
  .description('read and verify all data in the archive')
  .option('--rebuild', 'first restore missing database rows from the archive')
  .action(async (options) => {
    const { rebuild } = options;
    const report = await runMaintenance(options, {
      taskKinds: rebuild ? ['archive_rebuild', 'archive_check'] : ['archive_check'],
      initialPhase: rebuild ? 'reading_packs' : 'verifying',
      sendRequest: (connection) => connection.call('checkArchive', { rebuild }),
    });
    if (!report.ok) process.exitCode = EXIT_CODES.failed;
    printResult(options, report, formatCheckReport);
  });

function formatCheckReport(report: RouteOutput<'checkArchive'>): Line[] {
  const { restored_imports, unknown_roots, outdated_roots, outdated_names } = report;
  const lines: (Line | false)[] = [
    restored_imports > 0 && `Restored ${formatCount(restored_imports, 'import')}.`,
    `Read ${formatCount(report.blobs, 'blob')}, ${formatSize(report.size)}.`,
    ...report.damaged_blobs.map((blake3) => `Damaged blob ${blake3}`),
    ...report.damaged_packs.map((name) => `Damaged pack ${name}`),
    ...report.affected_imports.map(({ id, name }) => `Affected import ${id}  ${name}`),
    report.affected_imports.length > 0 && 'To repair an import, upload its file with `firmstack import --again`.',
    unknown_roots > 0 && `The database is missing ${formatCount(unknown_roots, 'root record')} of the archive.`,
    ...outdated_roots.map(({ kind, id }) => `The database rows of ${kind} ${id} are missing or outdated`),
    outdated_names > 0 && `The database has outdated names or notes for ${formatCount(outdated_names, 'function')}.`,
    unknown_roots + outdated_roots.length + outdated_names > 0 && 'Run `firmstack check --rebuild`.',
    report.ok ? applyStyle('green', 'The archive is valid.') : applyStyle('red', 'The archive needs repair.'),
  ];
  return lines.filter((line) => line !== false);
}

export const gcCommand = createCommand('gc')
  .description('reclaim the disk space of deleted data')
  .action(async (options) => {
    const report = await runMaintenance(options, {
      taskKinds: ['garbage_collection'],
      initialPhase: 'sweeping',
      sendRequest: (connection) => connection.call('collectGarbage', {}),
    });
    printResult(options, report, ({ freed_bytes, deferred_packs }) => [
      `Freed ${formatSize(Math.max(0, freed_bytes))}.`,
      ...(deferred_packs > 0 ? [`The next run removes ${formatCount(deferred_packs, 'pack')} still being read.`] : []),
    ]);
  });
