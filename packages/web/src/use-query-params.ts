import { useNavigate, useSearchParams } from 'react-router';
import { buildUrl, type QueryParams } from './urls.ts';

type SetQueryParams = (changes: QueryParams, options?: { replace?: boolean }) => void;

/** Returns the URL's query parameters and a function that updates some of them. Null removes a parameter. */
export function useQueryParams(): [Partial<Record<string, string>>, SetQueryParams] {
  const [searchParams] = useSearchParams();
  const navigate = useNavigate();
  // Read `location.search`, because `searchParams` is stale when two updates occur before the next render.
  const setQueryParams: SetQueryParams = (changes, options) =>
    void navigate(buildUrl(location.pathname, changes, location.search), options);
  return [Object.fromEntries(searchParams), setQueryParams];
}
