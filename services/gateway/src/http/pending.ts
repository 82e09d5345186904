import type { HttpExchange } from './mount.ts';

/** Sets status 202 and returns the pending response body. `emptyFields` are the fields that a result would fill. */
export function preparePendingResponse<Fields>({ response }: HttpExchange, emptyFields: Fields) {
  response.status(202).set('retry-after', '1');
  return { state: 'pending' as const, ...emptyFields };
}

export const EMPTY_PAGE = { items: [], next: null };
