import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { createRandomUpload } from './support/inputs.ts';
import { startTestStack } from './support/stack.ts';

/** Starts a TCP relay to the database. Its `stop` simulates an outage: it closes open connections and the listener. */
async function startRelay(databaseUrl) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket);
    pipeline(socket, connect(target), socket, () => sockets.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  url.host = `127.0.0.1:${port}`;
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(stop);
  return { url: url.href, stop, restart: () => once(server.listen(port, '127.0.0.1'), 'listening') };
}

test('routes return 503 while Postgres is down, and succeed after it restarts', async () => {
  const stack = await startTestStack({ services: ['preparation'] });
  const relay = await startRelay(stack.settings.database_url);
  await stack.startService('gateway', { database_url: relay.url });
  const { id, blake3 } = await stack.importFile(createRandomUpload());

  relay.stop();
  const inputsByRoute = {
    compareFiles: { from: id, to: id },
    compareFunctions: { from: id, to: id },
    collectGarbage: {},
    checkArchive: {},
    listImports: {},
    listFiles: { id },
    getBlob: { blake3 },
    getActivity: {},
    search: { q: 'main' },
    retryImport: { id },
    deleteImport: { id },
  };
  for (const [route, input] of Object.entries(inputsByRoute)) {
    await expect(stack.client.fetch(route, input), route).rejects.toMatchObject({ status: 503, code: 'unavailable' });
  }

  await relay.restart();
  expect(await stack.call('getImport', { id })).toMatchObject({ state: 'completed' });
});
