import type { Import } from '@firmstack/api';
import { escapeControlCharacters } from '@firmstack/model/text';
import { Title } from '@mantine/core';
import { NavLink, Outlet, useNavigate, useOutletContext, useParams } from 'react-router';
import { useApiQuery } from '../api/queries.ts';
import { PageTitle } from '../components/page-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { formatCount, formatReleaseName } from '../format.ts';
import { getFilesUrl, getImportUrl, getProgramsUrl, getReleasesUrl } from '../urls.ts';
import { ImportActions } from './import-actions.tsx';

/** Returns the import that `ImportPage` loaded. Only its tabs can call this hook. */
export const useImport = () => useOutletContext<Import>();

export function ImportPage() {
  const { id = '' } = useParams();
  const navigate = useNavigate();
  return (
    <div className="pane">
      <QueryBoundary query={useApiQuery('getImport', { id })}>
        {(importRecord) => (
          <>
            <PageTitle>{importRecord.name}</PageTitle>
            <div className="toolbar" style={{ paddingBlock: 0 }}>
              <Title className="mono truncate" fz={14} maw="40%" title={importRecord.name}>
                {escapeControlCharacters(importRecord.name)}
              </Title>
              {importRecord.product && (
                <TextLink to={getReleasesUrl(importRecord.product)}>{formatReleaseName(importRecord)}</TextLink>
              )}
              <StateBadge state={importRecord.state} label={importRecord.label} />
              <nav className="tabs" aria-label="Import">
                <NavLink to={getFilesUrl(id)}>
                  Files {importRecord.tree && <small>{formatCount(importRecord.tree.entries)}</small>}
                </NavLink>
                <NavLink to={getProgramsUrl(id)}>
                  Programs {importRecord.tree && <small>{formatCount(importRecord.programs.found)}</small>}
                </NavLink>
                <NavLink to={getImportUrl(id)} end>
                  Status{' '}
                  {importRecord.warnings.length > 0 && (
                    <small className="text-warning">{formatCount(importRecord.warnings.length)}</small>
                  )}
                </NavLink>
              </nav>
              <div className="align-end">
                <ImportActions importRecord={importRecord} onDeleted={() => void navigate('/releases')} />
              </div>
            </div>
            <Outlet key={id} context={importRecord} />
          </>
        )}
      </QueryBoundary>
    </div>
  );
}
