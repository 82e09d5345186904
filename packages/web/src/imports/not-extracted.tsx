import type { Import } from '@firmstack/api';
import { EmptyState } from '../components/empty-state.tsx';
import { isImportActive } from '../jobs/state-groups.ts';
import { ImportProgress } from './import-progress.tsx';

/** The placeholder for an import that has no snapshot, which distinguishes it from an import with no files. */
export function NotExtracted({ importRecord }: { importRecord: Import }) {
  return (
    <EmptyState
      title={isImportActive(importRecord) ? 'Not extracted yet' : `Not extracted: the import is ${importRecord.state}`}
    >
      <ImportProgress importRecord={importRecord} />
    </EmptyState>
  );
}
