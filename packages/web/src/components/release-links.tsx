import type { ProgramLocation } from '@firmstack/api';
import { Fragment } from 'react';
import { formatReleaseName } from '../format.ts';
import { getFilesUrl } from '../urls.ts';
import { TextLink } from './text-link.tsx';

const MAX_LINK_COUNT = 3;

const getLocationLabel = (location: ProgramLocation) => formatReleaseName(location) || location.import_name;

/** Lists the releases that contain a file. Each links to the file in that release. */
export function ReleaseLinks({ locations }: { locations: ProgramLocation[] }) {
  const uniqueLocations = [...new Map(locations.map((location) => [getLocationLabel(location), location]))];
  const omittedNames = uniqueLocations.slice(MAX_LINK_COUNT).map(([name]) => name);
  return (
    <span className="text-dimmed">
      {uniqueLocations.slice(0, MAX_LINK_COUNT).map(([name, { import_id, path }], index) => (
        <Fragment key={name}>
          {index > 0 && ', '}
          <TextLink to={getFilesUrl(import_id, path)} title={path}>
            {name}
          </TextLink>
        </Fragment>
      ))}
      {omittedNames.length > 0 && <span title={omittedNames.join('\n')}> and {omittedNames.length} more</span>}
    </span>
  );
}
