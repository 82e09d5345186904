import { compareByPath, type Entry } from '@firmstack/model';
import { LineSplitter } from '@firmstack/runtime/line-splitter';

type EveryField<T> = Record<keyof Required<T>, unknown>;

/** Encodes JSON lines, sorted by path and with a fixed field order, so that equal entries give equal bytes. */
export function encodeSnapshot(entries: Entry[]): Buffer {
  const sortedEntries = entries.toSorted(compareByPath);
  return Buffer.concat(sortedEntries.map((entry) => Buffer.from(`${JSON.stringify(orderFields(entry))}\n`)));
}

function orderFields(entry: Entry): EveryField<Entry> {
  const { path, type, size, status, mode, uid, gid, blake3, linkTarget, device, format, media } = entry;
  const program = entry.program && { format: entry.program.format, architecture: entry.program.architecture };
  const [header, xattrs] = [entry.header, entry.xattrs].map((fields) => fields && sortByKey(fields));
  return {
    path,
    type,
    size,
    status,
    mode,
    uid,
    gid,
    blake3,
    linkTarget,
    device,
    format,
    header,
    xattrs,
    program,
    media,
  };
}

function sortByKey(fields: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export async function* decodeSnapshot(blob: AsyncIterable<Buffer>): AsyncIterable<Entry> {
  const splitter = new LineSplitter();
  for await (const chunk of blob) {
    for (const line of splitter.splitChunk(chunk)) yield JSON.parse(line.toString());
  }
}
