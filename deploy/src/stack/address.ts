import { readFile, rm, writeFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';

const getPortFilePath = (dataDir: string) => join(dataDir, 'stack', 'port');

/** Returns the URL at which this machine reaches a gateway that listens on `host` and `port`. */
export function formatGatewayUrl(host: string, port: number): string {
  const connectHost = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${isIPv6(connectHost) ? `[${connectHost}]` : connectHost}:${port}`;
}

/**
 * Writes the gateway's port to a file from which the CLI finds the running stack. Disposal deletes the file. The host
 * is not recorded, so that a forged file cannot redirect uploads to another host.
 */
export async function writePortFile(dataDir: string, port: number): Promise<AsyncDisposable> {
  await writeFile(getPortFilePath(dataDir), `${port}\n`);
  return { [Symbol.asyncDispose]: () => rm(getPortFilePath(dataDir), { force: true }) };
}

export async function readPortFile(dataDir: string): Promise<number | undefined> {
  return Number.parseInt(await readFile(getPortFilePath(dataDir), 'utf8').catch(() => ''), 10) || undefined;
}
