export interface SessionTables {
  sessions: { id_hash: string; expires_at: Date };
}
