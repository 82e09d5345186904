import { PassThrough } from 'node:stream';
import { FirmstackError } from '@firmstack/model';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { RpcConnection, RpcProtocolError } from '../src/rpc.ts';
import { waitForAbort } from '../src/service.ts';

const PARENT_CONTRACT = {
  getFactor: { params: z.undefined(), result: z.number() },
  reportProgress: { params: z.number(), result: z.undefined() },
};
const CHILD_CONTRACT = {
  multiply: { params: z.number(), result: z.number() },
  echo: { params: z.object({ a: z.number(), b: z.number() }), result: z.object({ a: z.number(), b: z.number() }) },
};

const neverResolve = () => new Promise(() => {});

/** Connects a parent and a child in memory. A test can write raw lines to `parentInput`. */
function connectPeers({ parentHandlers = {}, childHandlers = {}, onText = undefined }) {
  const [parentInput, childInput] = [new PassThrough(), new PassThrough()];
  const parent = new RpcConnection({
    input: parentInput,
    output: childInput,
    local: PARENT_CONTRACT,
    handlers: parentHandlers,
    remote: CHILD_CONTRACT,
    onText,
  });
  const child = new RpcConnection({
    input: childInput,
    output: parentInput,
    local: CHILD_CONTRACT,
    handlers: childHandlers,
    remote: PARENT_CONTRACT,
  });
  return { parent, child, parentInput };
}

test('a handler can call the other side while it serves a request', async () => {
  const { parent, child } = connectPeers({
    parentHandlers: { getFactor: () => 3 },
    childHandlers: { multiply: async (value) => value * (await child.call('getFactor', undefined)) },
  });
  expect(await parent.call('multiply', 7)).toBe(21);
});

test('responses that arrive out of order resolve their own calls', async () => {
  const firstResult = Promise.withResolvers();
  const { parent } = connectPeers({ childHandlers: { multiply: (value) => (value === 1 ? firstResult.promise : 20) } });
  const firstCall = parent.call('multiply', 1);
  expect(await parent.call('multiply', 2)).toBe(20);
  firstResult.resolve(10);
  expect(await firstCall).toBe(10);
});

test('notifications are handled in order, before a later response', async () => {
  const sentValues = Array.from({ length: 100 }, (_, index) => index);
  const receivedValues = [];
  const { parent, child } = connectPeers({
    parentHandlers: { reportProgress: (value) => void receivedValues.push(value) },
    childHandlers: {
      multiply() {
        for (const value of sentValues) void child.notify('reportProgress', value);
        return 0;
      },
    },
  });
  await parent.call('multiply', 1);
  expect(receivedValues).toEqual(sentValues);
});

test('validation preserves the key order of params and results', async () => {
  const { parent } = connectPeers({ childHandlers: { echo: (params) => params } });
  expect(Object.keys(await parent.call('echo', { b: 1, a: 2 }))).toEqual(['b', 'a']);
});

test.each([
  ['a permanent error', new FirmstackError('not_found', 'message'), 'not_found', 'permanent'],
  ['a cancellation', new FirmstackError('interrupted', 'message', { kind: 'cancelled' }), 'interrupted', 'cancelled'],
  ['an unexpected error', new TypeError('message'), 'internal', 'retryable'],
])('%s rejects the call with its code and kind, and the connection stays open', async (_name, thrown, code, kind) => {
  const multiply = (value) => {
    if (value === 0) throw thrown;
    return value;
  };
  const { parent } = connectPeers({ childHandlers: { multiply } });
  const error = await parent.call('multiply', 0).catch((reason) => reason);
  expect(error).toBeInstanceOf(FirmstackError);
  expect(error).toMatchObject({ code, kind, message: 'message' });
  expect(await parent.call('multiply', 5)).toBe(5);
});

describe('a protocol error closes the connection and rejects pending and later calls', () => {
  test.each([
    ['invalid params', '{"method":"reportProgress","params":"half"}', /^Invalid params of reportProgress/],
    ['an invalid result', '{"id":1,"result":"ten"}', /^Invalid result of multiply/],
    ['an unknown method', '{"id":9,"method":"exit"}', /params of exit, which is not in the contract/],
    ['an inherited property as the method', '{"method":"constructor"}', /not in the contract/],
    ['a response to an unknown request', '{"id":9,"result":1}', /unknown request 9/],
    ['an unknown error code', '{"id":1,"error":{"code":"x","message":"","kind":"permanent"}}', /not a message/],
    ['a line of text', 'Segmentation fault', /not a message: "Segmentation fault"/],
  ])('%s', async (_name, line, expectedMessage) => {
    const { parent, parentInput } = connectPeers({ childHandlers: { multiply: neverResolve } });
    const pendingCalls = Promise.allSettled([parent.call('multiply', 1), parent.call('multiply', 2)]);
    // The valid response that follows must not resolve its call.
    parentInput.write(`${line}\n{"id":2,"result":4}\n`);
    const outcomes = await pendingCalls;
    const { reason } = parent.closeSignal;
    expect(reason).toBeInstanceOf(RpcProtocolError);
    expect(reason.message).toMatch(expectedMessage);
    expect(outcomes).toEqual(Array(2).fill({ status: 'rejected', reason }));
    await expect(parent.call('multiply', 3)).rejects.toBe(reason);
  });
});

test('onText receives the lines that are not messages, and the connection stays open', async () => {
  const lines = [];
  const onText = (line) => lines.push(line);
  const { parent, parentInput } = connectPeers({ childHandlers: { multiply: (value) => value }, onText });
  parentInput.write('starting\n{"level":"info"}\n');
  expect(await parent.call('multiply', 5)).toBe(5);
  expect(lines).toEqual(['starting', '{"level":"info"}']);
});

test("an error in a notification's handler closes the connection", async () => {
  const error = new Error('disk full');
  const { parent, child } = connectPeers({ parentHandlers: { reportProgress: () => Promise.reject(error) } });
  await child.notify('reportProgress', 1);
  await waitForAbort(parent.closeSignal);
  expect(parent.closeSignal.reason).toBe(error);
});

test('close rejects pending and later calls with the first reason', async () => {
  const { parent } = connectPeers({ childHandlers: { multiply: neverResolve } });
  const pendingCall = parent.call('multiply', 1);
  const firstReason = new Error('first');
  parent.close(firstReason);
  parent.close(new Error('second'));
  await expect(pendingCall).rejects.toBe(firstReason);
  await expect(parent.call('multiply', 2)).rejects.toBe(firstReason);
});

test('U+2028 and U+2029 in a string do not end a message', async () => {
  const { parent } = connectPeers({
    childHandlers: { multiply: () => Promise.reject(new FirmstackError('not_found', 'a\u2028b\u2029c')) },
  });
  await expect(parent.call('multiply', 1)).rejects.toMatchObject({ code: 'not_found', message: 'a\u2028b\u2029c' });
});
