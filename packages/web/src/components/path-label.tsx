import { getBaseName } from '@firmstack/model/paths';
import { escapeControlCharacters } from '@firmstack/model/text';

/** Shows the base name before the directory, so that a narrow row truncates the directory first. */
export function PathLabel({ path }: { path: string }) {
  const escapedPath = escapeControlCharacters(path);
  const name = getBaseName(escapedPath);
  return (
    <span className="truncate" title={escapedPath}>
      <span className="mono">{name}</span>{' '}
      <bdi className="text-dimmed text-small">{escapedPath.slice(0, -name.length - 1)}</bdi>
    </span>
  );
}
