import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServers } from '../stack/servers.ts';

/** Starts a temporary Postgres and RabbitMQ and exports their URLs as FS_TEST_*. Disposal stops and deletes them. */
export async function startTestServers(): Promise<AsyncDisposable> {
  await using resources = new AsyncDisposableStack();
  const dir = await mkdtemp(join(tmpdir(), 'firmstack-servers-'));
  resources.defer(() => rm(dir, { recursive: true, force: true }));
  const { postgres, rabbitmq } = await startServers(dir);
  resources.defer(async () => void (await Promise.all([postgres?.stop(), rabbitmq?.kill()])));
  process.env.FS_TEST_POSTGRES_URL = postgres?.url;
  process.env.FS_TEST_AMQP_URL = rabbitmq?.url;
  process.env.FS_TEST_MANAGEMENT_URL = rabbitmq?.managementUrl;
  return resources.move();
}
