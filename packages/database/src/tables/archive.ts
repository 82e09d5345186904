import type { Generated } from 'kysely';

export interface ArchiveTables {
  archive_state: { epoch: number; restored_backup: string | null };
  archive_packs: { id: Generated<number>; name: string; size_bytes: number };
  archive_objects: {
    size: number;
    pack_id: number;
    frame_offset: number;
    frame_length: number;
    start: number;
    length: number;
    kind: number;
    key: Buffer;
  };
  archive_roots: {
    kind: string;
    id: string;
    record_name: string;
    version: number;
    added_bytes: number;
    document: string;
  };
  archive_records: { name: string; kind: string; id: string };
  archive_readers: { id: string; expires_at: Date };
}
