import type { ListedEntry, Release } from '@firmstack/api';
import type { EntryType } from '@firmstack/model/entries';
import { formatSize } from '@firmstack/model/sizes';
import { createCommand, normalizeEntryPath } from '../command.ts';
import { resolveConnection } from '../connection.ts';
import { resolveImport } from '../references.ts';
import { applyStyle, dimText, formatHeaderRow, formatTable, type Line, printResult } from '../terminal.ts';

/** The file type characters of `ls -l`. */
const TYPE_CHARACTERS: Record<EntryType, string> = {
  file: '-',
  directory: 'd',
  symlink: 'l',
  device: 'c',
  fifo: 'p',
  socket: 's',
};

export const lsCommand = createCommand('ls')
  .description("list the releases, or an import's files")
  .argument('[import]')
  .argument('[path]', 'a directory or container in the import', normalizeEntryPath, '')
  .option('-r, --recursive', 'list all descendants, including the contents of containers')
  .action(async (importReference, path, options) => {
    const connection = await resolveConnection(options);
    if (importReference === undefined) {
      const releases = await connection.listItems('listReleases', {});
      return printResult(options, { items: releases }, () => formatReleaseTable(releases));
    }
    const { id, name } = await resolveImport(connection, importReference);
    const requestedEntry = path === '' ? undefined : await connection.call('getFile', { id, path });
    const listContents = async () => {
      if (!options.recursive) return connection.listItems('listFiles', { id, dir: path });
      const substringMatches = await connection.listItems('listFiles', { id, q: path });
      return substringMatches.filter((entry) => path === '' || entry.path.startsWith(`${path}/`));
    };
    const entries = requestedEntry && !requestedEntry.has_children ? [requestedEntry] : await listContents();
    printResult(options, { items: entries }, () => formatEntryTable(entries, name));
  });

function formatReleaseTable(releases: Release[]): Line[] {
  if (releases.length === 0) return ['No releases. Import a file with --product and --version to create one.'];
  const rows = releases.map(({ id, state, partial, size, added_bytes, unreadable, imports }) => [
    id,
    partial ? `${state}, partial` : state,
    formatSize(size),
    formatSize(added_bytes),
    String(unreadable),
    imports.map(({ name }) => name).join(', '),
  ]);
  const headerRow = formatHeaderRow('RELEASE', 'STATE', 'SIZE', 'STORED', 'UNREADABLE', 'FILES');
  return formatTable([headerRow, ...rows], { rightAlignedColumns: [2, 3, 4] });
}

function formatEntryTable(entries: ListedEntry[], importName: string): Line[] {
  const rows = entries.map(({ path, type, mode, size, device, format, architecture, media, status, link_target }) => {
    const name = path || importName;
    const linkSuffix = link_target === null ? '' : ` -> ${link_target}`;
    return [
      `${device?.[0] ?? TYPE_CHARACTERS[type]} ${mode === null ? '' : (mode & 0o7777).toString(8).padStart(4, '0')}`,
      type === 'file' ? formatSize(size) : '',
      dimText(format ?? architecture ?? media ?? ''),
      status === 'ok' ? '' : applyStyle('yellow', status),
      type === 'directory' ? applyStyle('blue', `${name}/`) : name + linkSuffix,
    ];
  });
  return formatTable(rows, { rightAlignedColumns: [1] });
}
