import type { AnalysisTables } from './analyses.ts';
import type { ArchiveTables } from './archive.ts';
import type { ComparisonTables } from './comparisons.ts';
import type { ImportTables } from './imports.ts';
import type { NameTables } from './names.ts';
import type { SessionTables } from './sessions.ts';
import type { TaskTables } from './tasks.ts';

export type Tables = ArchiveTables &
  TaskTables &
  ImportTables &
  AnalysisTables &
  ComparisonTables &
  NameTables &
  SessionTables;
