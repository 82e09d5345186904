import type { FileEntry } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { FieldText } from '../components/field-text.tsx';
import { PropertyList } from '../components/property-list.tsx';
import { capitalizeFirst, formatMode, formatQuantity } from '../format.ts';

export function EntryProperties({ entry }: { entry: FileEntry }) {
  const { type, size, mode, uid, gid, link_target, blake3 } = entry;
  return (
    <PropertyList
      properties={{
        Type: capitalizeFirst(type),
        Format: entry.format,
        Architecture: entry.architecture,
        Size:
          type === 'file' &&
          (size < 1024 ? formatQuantity(size, 'byte') : `${formatSize(size)} (${formatQuantity(size, 'byte')})`),
        Target: link_target && <span className="mono">{link_target}</span>,
        Device: entry.device,
        Mode: mode !== null && <span className="mono">{formatMode(mode)}</span>,
        Owner: uid !== null && <span className="mono">{`${uid}:${gid}`}</span>,
        BLAKE3: blake3 && <span className="mono">{blake3}</span>,
        Header: renderFields(entry.header),
        'Extended attributes': renderFields(entry.xattrs),
      }}
    />
  );
}

function renderFields(fields: Record<string, string>) {
  const lines = Object.keys(fields)
    .sort()
    .map((name) => (
      <div key={name}>
        <span className="text-dimmed">
          <FieldText text={`${name}: `} />
        </span>
        <FieldText text={fields[name] ?? ''} />
      </div>
    ));
  return lines.length > 0 && lines;
}
