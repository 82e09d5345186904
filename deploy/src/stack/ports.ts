import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

export const LOOPBACK_ADDRESS = '127.0.0.1';

/** Rejects with the `listen` error if a server cannot bind to `host` and `port`. */
export async function assertPortAvailable(port: number, host = LOOPBACK_ADDRESS): Promise<void> {
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  await server[Symbol.asyncDispose]();
}

/** Returns `preferredPort` if it is free, and otherwise a random free port below the kernel's ephemeral range. */
export async function findFreePort(preferredPort?: number, excludedPorts: number[] = []): Promise<number> {
  const port = preferredPort ?? randomInt(20_000, 32_000);
  if (excludedPorts.includes(port)) return findFreePort(undefined, excludedPorts);
  return assertPortAvailable(port).then(
    () => port,
    (error) => (error.code === 'EADDRINUSE' ? findFreePort(undefined, excludedPorts) : Promise.reject(error)),
  );
}

/** Rejects unless a server accepts connections on loopback at `port`. */
export async function assertPortListening(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK_ADDRESS);
  await once(socket, 'connect').finally(() => socket.destroy());
}
