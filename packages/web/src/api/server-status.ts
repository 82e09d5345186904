import { useApiQuery } from './queries.ts';

export const useServerInfo = () => useApiQuery('getInfo', {});

export const useCanWrite = () => useServerInfo().data?.access === 'full';

export const useActivity = () => useApiQuery('getActivity', {});
