import type { FileEntry } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { Cpu, File, FileSymlink, Film, Folder, HardDrive, Image, Music, Package } from 'lucide-react';
import { PathLabel } from '../components/path-label.tsx';
import { StateBadge } from '../components/state-badge.tsx';

const MEDIA_ICONS = { image: Image, audio: Music, video: Film };

export function getEntryIcon({ type, format, architecture, media }: FileEntry) {
  if (type === 'directory') return format ? HardDrive : Folder;
  if (type === 'symlink') return FileSymlink;
  if (architecture) return Cpu;
  if (media) return MEDIA_ICONS[media];
  return format ? Package : File;
}

export function EntryLabel({ entry, displayPath }: { entry: FileEntry; displayPath: string }) {
  const Icon = getEntryIcon(entry);
  return (
    <>
      <Icon size={14} />
      <PathLabel path={displayPath} />
      {entry.status !== 'ok' && <StateBadge state={entry.status} />}
      <span className="align-end text-dimmed numeric text-small">
        {entry.type === 'file' ? formatSize(entry.size) : entry.format}
      </span>
    </>
  );
}
