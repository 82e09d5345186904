import { join } from 'node:path';
import { startPostgres } from './postgres.ts';
import { startRabbitMq } from './rabbitmq.ts';

/** Whether each server runs as part of the private stack. */
export interface ServerSelection {
  postgres: boolean;
  rabbitmq: boolean;
}

/** Starts the selected servers concurrently, with their data under `dir`. If one fails, the other is stopped. */
export async function startServers(dir: string, selection: ServerSelection = { postgres: true, rabbitmq: true }) {
  const pendingServers = [
    selection.postgres ? startPostgres(join(dir, 'postgres')) : undefined,
    selection.rabbitmq ? startRabbitMq(join(dir, 'rabbitmq')) : undefined,
  ] as const;
  try {
    const [postgres, rabbitmq] = await Promise.all(pendingServers);
    return { postgres, rabbitmq };
  } catch (error) {
    await Promise.allSettled(pendingServers.map(async (server) => (await server)?.stop()));
    throw error;
  }
}
