import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncPath } from '@firmstack/runtime/files';
import { findFreePort } from './ports.ts';

export interface Credentials<PortName extends string> {
  user: string;
  password: string;
  ports: Record<PortName, number>;
}

export const generateSecret = () => randomBytes(24).toString('hex');

export const getCredentialsFile = (dir: string) => join(dir, 'credentials.json');

/** Reads or generates the credentials in `dir`. The password never changes, and a port changes only if it is in use. */
export async function loadCredentials<PortName extends string>(
  dir: string,
  portNames: PortName[],
): Promise<Credentials<PortName>> {
  const file = getCredentialsFile(dir);
  const credentials: Credentials<PortName> = existsSync(file)
    ? JSON.parse(await readFile(file, 'utf8'))
    : { user: 'firmstack', password: generateSecret(), ports: {} };
  const assignedPorts: number[] = [];
  for (const name of portNames) {
    credentials.ports[name] = await findFreePort(credentials.ports[name], assignedPorts);
    assignedPorts.push(credentials.ports[name]);
  }
  // Synced before the server receives the password. Otherwise a power failure could lose the only copy of it.
  await writeFile(`${file}.new`, `${JSON.stringify(credentials, null, 2)}\n`, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
  await syncPath(dir);
  return credentials;
}
