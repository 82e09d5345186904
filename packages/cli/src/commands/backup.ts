import { resolve } from 'node:path';
import { FirmstackError } from '@firmstack/model/errors';
import { formatSize } from '@firmstack/model/sizes';
import { createCommand } from '../command.ts';
import { type Connection, disableResponseTimeouts, resolveConnection } from '../connection.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { ProgressDisplay } from '../progress.ts';
import { applyStyle, formatCount, type Line, printResult } from '../terminal.ts';

function formatDamagedFiles(paths: string[], hint: string): Line[] {
  return paths.length === 0 ? [] : [...paths.map((path) => `Damaged or missing: ${path}`), applyStyle('red', hint)];
}

async function* readBackupStream(connection: Connection, response: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* response.body ?? [];
  } catch (cause) {
    const message = `${connection.baseUrl} closed the connection during the backup. See its log for the cause. The previous backup is unchanged, and the next run resumes this one.`;
    throw new FirmstackError('unreachable', message, { cause });
  }
}

export const backupCommand = createCommand('backup')
  .description('back up the running deployment to a directory, or update an existing backup')
  .argument('<dir>', 'a new or empty directory, or an earlier backup of this deployment')
  .option('--verify', 'also verify the hashes of the existing files, and copy damaged files again')
  .action(async (directory, options) => {
    const { updateBackup } = await import('@firmstack/domain/maintenance/backup');
    await disableResponseTimeouts();
    const connection = await resolveConnection(options);
    using progress = new ProgressDisplay();
    const showProgress = (copiedBytes: number) =>
      progress.showRows([{ name: 'Backup', status: 'Copying', detail: formatSize(copiedBytes) }]);
    showProgress(0);
    const report = await updateBackup(resolve(directory), {
      requestBackup: async (request) => readBackupStream(connection, await connection.fetch('exportBackup', request)),
      verify: options.verify === true,
      onProgress: showProgress,
    });
    progress[Symbol.dispose]();
    if (report.damaged_files.length > 0) process.exitCode = EXIT_CODES.failed;
    printResult(options, report, ({ imports, size, copied_files, copied_bytes, damaged_files }) => [
      `${directory} contains ${formatCount(imports, 'import')} in ${formatSize(size)}. Copied ${formatCount(copied_files, 'file')}, ${formatSize(copied_bytes)}.`,
      ...formatDamagedFiles(
        damaged_files,
        'All other files are backed up. Run `firmstack check`, repair the archive, and back up again.',
      ),
    ]);
  });

export const restoreCommand = createCommand('restore')
  .description('restore a backup into an empty data_dir, while Firmstack is stopped')
  .argument('<dir>', 'a directory written by `firmstack backup`')
  .action(async (directory, options) => {
    const { restoreBackup } = await import('@firmstack/domain/maintenance/backup');
    const { loadConfig } = await import('@firmstack/config');
    using progress = new ProgressDisplay();
    const report = await restoreBackup(resolve(directory), loadConfig(), (fraction) =>
      progress.showRows([{ name: 'Restore', status: 'Copying', fraction }]),
    );
    progress[Symbol.dispose]();
    if (report.damaged_files.length > 0) process.exitCode = EXIT_CODES.failed;
    printResult(options, report, ({ imports, created_at, data_dir, damaged_files }) => [
      `Restored ${formatCount(imports, 'import')}, as of ${created_at}, into ${data_dir}. Start Firmstack to use them.`,
      ...formatDamagedFiles(damaged_files, 'Start Firmstack and run `firmstack check` to list the affected imports.'),
    ]);
  });
