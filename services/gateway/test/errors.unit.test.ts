import { FirmstackError } from '@firmstack/model';
import { expect, test } from 'vitest';
import { toErrorResponse } from '../src/http/errors.ts';

const createError = (fields) => Object.assign(new Error('failed'), fields);

test.for([
  ['a full queue', new FirmstackError('queue_full', 'failed'), 503, 'queue_full', { 'retry-after': '5' }],
  ['a failed connection to Postgres', createError({ syscall: 'connect' }), 503, 'unavailable', { 'retry-after': '5' }],
  [
    'a missing token',
    new FirmstackError('unauthorized', 'failed'),
    401,
    'unauthorized',
    { 'www-authenticate': 'Bearer' },
  ],
  ['a body that Express finds too large', createError({ status: 413 }), 413, 'too_large', {}],
  ['an unexpected error', createError({}), 500, 'internal', {}],
])('%s maps to its status, code and headers', ([, error, status, code, headers]) => {
  const expected = { status, headers: new Map(Object.entries(headers)), body: { error: { code } } };
  expect(toErrorResponse(error)).toMatchObject(expected);
});
