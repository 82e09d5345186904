import type { Import } from '@firmstack/api';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useFullList } from '../api/lists.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useCanWrite } from '../api/server-status.ts';
import { canQueueAnalysis, ProgramStateBadge } from '../imports/program-state.tsx';
import { getCodeUrl } from '../urls.ts';

interface Props {
  importRecord: Import;
  path: string;
}

/**
 * Shows a link to a program's code, or its analysis state and an Analyze button. `fallback` replaces the button for a
 * raw image and for a file that is not a detected program.
 */
export function ProgramAction({ importRecord, path, fallback }: Props & { fallback: ReactNode }) {
  const programs = useFullList('listPrograms', { id: importRecord.id }).data;
  const analyzeMutation = useApiMutation('choosePrograms', 'Queued for analysis');
  const canWrite = useCanWrite();
  const program = programs?.find((candidate) => candidate.path === path);
  if (!program) return programs && canWrite && fallback;
  if (program.state === 'completed' && program.analysis_id) {
    return (
      <Button component={Link} to={getCodeUrl(program.analysis_id)}>
        Open the code
      </Button>
    );
  }
  const isRawImage = !['elf', 'pe', 'macho'].includes(program.format);
  return (
    <>
      <ProgramStateBadge program={program} />
      {canWrite &&
        canQueueAnalysis(program) &&
        (isRawImage ? (
          fallback
        ) : (
          <Button
            loading={analyzeMutation.isPending}
            onClick={() => analyzeMutation.mutate({ id: importRecord.id, paths: [path] })}
          >
            Analyze
          </Button>
        ))}
    </>
  );
}
