import type { ListedEntry } from '@firmstack/api';
import { getBaseName } from '@firmstack/model/paths';
import { formatSize } from '@firmstack/model/sizes';
import { replaceControlCharacters } from '@firmstack/model/text';
import { createCommand, normalizeEntryPath } from '../command.ts';
import { resolveConnection } from '../connection.ts';
import { writeAtomically, writeNewFile, writeToStdout } from '../download.ts';
import { EntryDownloader, getOutputMode } from '../entry-downloader.ts';
import { createBadInputError } from '../errors.ts';
import { ProgressDisplay } from '../progress.ts';
import { resolveImport } from '../references.ts';
import { formatCount, printResult } from '../terminal.ts';

export const getCommand = createCommand('get')
  .description('download a file or directory of an import, or the uploaded file')
  .argument('<import>')
  .argument('[path]', 'a path in the import; omit it to download the uploaded file', normalizeEntryPath, '')
  .option('-o, --output <target>', 'the file or directory to create, or - for standard output')
  .option('-x, --extract', 'save the contents of a container or of the entire import as a directory')
  .option('-f, --force', 'replace an existing file')
  .action(async (importReference, path, options) => {
    const connection = await resolveConnection(options);
    const importRecord = await resolveImport(connection, importReference);
    const { id, name } = importRecord;
    const entry = path === '' && !options.extract ? undefined : await connection.call('getFile', { id, path });
    const isDirectoryOutput = entry?.type === 'directory' || options.extract;
    if (options.extract && entry?.type !== 'directory' && !entry?.has_children) {
      throw createBadInputError(`"${path || name}" has no contents to extract.`);
    }
    if (entry && !isDirectoryOutput && !entry.blake3) {
      throw createBadInputError(`"${path}" is ${describeEntryWithoutContent(entry)} and has no content to download.`);
    }
    const downloader = new EntryDownloader(connection, id);
    if (entry) downloader.recordIfIncomplete(entry);
    const fetchContent = () =>
      entry?.blake3 ? downloader.fetchBlob(entry.blake3) : downloader.fetchOriginal(importRecord.blake3);

    if (options.output === '-') {
      if (isDirectoryOutput || options.json) {
        throw createBadInputError('`--output -` requires a single file and cannot be combined with --json.');
      }
      await writeToStdout(await fetchContent());
      return downloader.reportWarnings();
    }
    const targetPath = options.output ?? toSafeFileName(path || name) + (options.extract ? '.extracted' : '');
    await writeAtomically(targetPath, { force: options.force && !isDirectoryOutput }, async (temporaryPath) => {
      using progress = new ProgressDisplay();
      const totalBytes = isDirectoryOutput ? undefined : (entry ?? importRecord).size;
      downloader.onProgress = (downloadedBytes) => {
        const fraction = totalBytes && downloadedBytes / totalBytes;
        progress.showRows([{ name: targetPath, status: 'Downloading', fraction, detail: formatSize(downloadedBytes) }]);
      };
      if (isDirectoryOutput) await downloader.downloadDirectory(path, temporaryPath);
      else await writeNewFile(temporaryPath, await fetchContent(), getOutputMode(entry));
    });
    downloader.reportWarnings();
    const result = {
      target: targetPath,
      files: downloader.fileCount,
      size: downloader.downloadedBytes,
      skipped: downloader.skippedPaths,
      incomplete: downloader.incompleteEntries,
    };
    printResult(options, result, ({ files, size }) => [
      `Saved ${formatCount(files, 'file')}, ${formatSize(size)}, as ${targetPath}`,
    ]);
  });

/** Returns the base name of the untrusted `path`, with control characters and a leading `.` or `-` replaced. */
const toSafeFileName = (path: string) =>
  replaceControlCharacters(getBaseName(path)).replace(/^[.-]/, '_') || 'download';

function describeEntryWithoutContent({ type, status, link_target }: ListedEntry): string {
  if (link_target !== null) return `a link to ${link_target}`;
  return type === 'file' ? status : `a ${type}`;
}
