import type { RouteName } from '@firmstack/api';
import { invalidateRoutes } from '../api/live-updates.ts';

/** Routes whose responses contain function names. */
const FUNCTION_NAME_ROUTES: RouteName[] = [
  'listFunctions',
  'getFunction',
  'getFunctionHistory',
  'listFunctionMatches',
  'compareFunctions',
  'compareCode',
  'search',
];

export const invalidateFunctionNames = () => invalidateRoutes(FUNCTION_NAME_ROUTES, true);
