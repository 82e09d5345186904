import { FirmstackError, getErrorMessage, normalizeAddress, toStorableText } from '@firmstack/model';
import { parse } from 'csv-parse/sync';

export interface FunctionName {
  /** Lower-case hex without `0x` or leading zeros. */
  address: string;
  name: string;
}

/** Names that Ghidra generates from an address. If imported, they would override inferred names. */
const GENERATED_NAME_PATTERN = /^(?:thunk_)?(?:FUN|SUB|LAB|DAT)_(?:\w+_)?[0-9a-f]{4,}$/i;
const ADDRESS_PATTERN = /^(?:[\w.]+::?)?(?:0x)?([0-9a-f]{1,16})h?$/i;
const ADDRESS_COLUMN_TITLES = ['location', 'address', 'entry'];
const NAME_COLUMN_TITLES = ['name', 'label', 'function name'];
const MAX_HEADER_SEARCH_LINES = 20;

/** Formats `names` for Ghidra's ImportSymbolsScript. White space, which separates its fields, is replaced with `_`. */
export function formatNameFile(names: Iterable<FunctionName>): string {
  return Array.from(names, ({ address, name }) => `${name.replace(/[\s\p{C}]/gu, '_')} 0x${address} f\n`).join('');
}

/**
 * Parses the JSON of ExportFunctionInfoScript, a CSV export of Ghidra's Functions or Symbol Table window, or the output
 * of `formatNameFile`. Skips labels, external functions and generated names.
 */
export function parseNameFile(fileText: string): FunctionName[] {
  const text = fileText.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const unstorableLineIndex = text.split('\n').findIndex((line) => !isStorable(line));
  if (unstorableLineIndex >= 0) throw createUnstorableError(`Line ${unstorableLineIndex + 1}`);
  const rows = /^\s*\[\s*[{\]]/.test(text) ? parseJsonRows(text) : (parseTableRows(text) ?? parseSymbolRows(text));
  if (rows.every(({ name }) => name === '')) throw createInvalidNamesError('The file contains no function names');
  const nameByAddress = new Map<string, string>();
  for (const { location, name, address } of rows) {
    if (/^external\b/i.test(address)) continue;
    // JSON escapes can encode characters that the check of the raw lines did not see.
    if (!isStorable(name)) throw createUnstorableError(location);
    // U+FFFD results when a client decodes a file in a Windows code page as UTF-8.
    if (name.includes('\uFFFD'))
      throw createInvalidNamesError(
        `${location}: "${name}" contains a replacement character, so save the file as UTF-8`,
      );
    if (address === '') throw createInvalidNamesError(`${location} has no address`);
    const digits = ADDRESS_PATTERN.exec(address)?.[1];
    if (digits === undefined) throw createInvalidNamesError(`${location}: "${address}" is not a hexadecimal address`);
    if (name !== '' && !GENERATED_NAME_PATTERN.test(name)) nameByAddress.set(normalizeAddress(digits), name);
  }
  return Array.from(nameByAddress, ([address, name]) => ({ address, name }));
}

interface NameRow {
  /** The row's position for error messages, such as `Line 3` or `Item 2`. */
  location: string;
  name: string;
  address: string;
}

function createInvalidNamesError(problem: string, cause?: unknown): FirmstackError {
  const remedy =
    'Send the output of ExportFunctionInfoScript, a CSV with Name and Location, or "name 0xADDRESS f" lines';
  return new FirmstackError('invalid_names', `${problem}. ${remedy}.`, { cause });
}

const isStorable = (text: string) => toStorableText(text) === text;

const createUnstorableError = (location: string) =>
  createInvalidNamesError(`${location} contains NUL or an unpaired surrogate, so save the file as UTF-8`);

function parseJsonRows(text: string): NameRow[] {
  let items: ({ name?: unknown; entry?: unknown } | null)[];
  try {
    items = JSON.parse(text);
  } catch (cause) {
    throw createInvalidNamesError(`The file is not valid JSON (${getErrorMessage(cause).replace(/\s+/g, ' ')})`, cause);
  }
  return items.map((item, index) => {
    const location = `Item ${index + 1}`;
    if (typeof item?.name !== 'string' || typeof item.entry !== 'string')
      throw createInvalidNamesError(`${location} must have the string properties "name" and "entry"`);
    return { location, name: item.name.trim(), address: item.entry.trim() };
  });
}

function parseTableRows(text: string): NameRow[] | undefined {
  const lines = text.split('\n');
  let missingColumn: string | undefined;
  for (const [index, line] of lines.slice(0, MAX_HEADER_SEARCH_LINES).entries()) {
    for (const delimiter of ',;\t|') {
      const header = line.split(delimiter).map((cell) => cell.replaceAll('"', '').trim().toLowerCase());
      const [nameColumn, addressColumn, typeColumn] = [NAME_COLUMN_TITLES, ADDRESS_COLUMN_TITLES, ['type']].map(
        (titles) => header.findIndex((cell) => titles.includes(cell)),
      ) as [number, number, number];
      if (nameColumn < 0 !== addressColumn < 0 && header.length > 1 && index === 0)
        missingColumn = nameColumn < 0 ? 'Name' : 'Location';
      if (nameColumn < 0 || addressColumn < 0) continue;
      return parseCsvCells(lines.slice(index + 1).join('\n'), delimiter).flatMap((cells, rowIndex) => {
        const isFunction = typeColumn < 0 || /function/i.test(cells[typeColumn] ?? '');
        if (!isFunction || cells.every((cell) => cell === '')) return [];
        return [
          {
            location: `Line ${index + rowIndex + 2}`,
            name: cells[nameColumn] ?? '',
            address: cells[addressColumn] ?? '',
          },
        ];
      });
    }
  }
  if (missingColumn) throw createInvalidNamesError(`The table has no ${missingColumn} column`);
  return undefined;
}

function parseCsvCells(text: string, delimiter: string): string[][] {
  try {
    // Ghidra escapes quotes and commas with a backslash, whereas standard CSV doubles the quote.
    const standardCsv = text.replace(/\\"(?![",;\t|]|$)/gm, '""');
    const rows: string[][] = parse(standardCsv, { delimiter, relaxColumnCount: true, relaxQuotes: true, ltrim: true });
    return rows.map((cells) => cells.map((cell) => cell.replaceAll('\\,', ',').trim()));
  } catch (cause) {
    throw createInvalidNamesError('The table has an unclosed quote', cause);
  }
}

function parseSymbolRows(text: string): NameRow[] {
  return text.split('\n').flatMap((line, index) => {
    const [name = '', address, kind = 'f', ...extraFields] = line.trim().split(/\s+/);
    if (name === '' || /^(?:#|\/\/)/.test(name)) return [];
    const location = `Line ${index + 1}`;
    if (address === undefined || extraFields.length > 0 || !/^[fl]$/i.test(kind))
      throw createInvalidNamesError(`${location} does not have the form "name 0xADDRESS f"`);
    return kind.toLowerCase() === 'f' ? [{ location, name, address }] : [];
  });
}
