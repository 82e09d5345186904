import { FirmstackError } from '@firmstack/model';
import { listLiveServices, type Service } from '@firmstack/queue';
import type { Stores } from '../context.ts';

/**
 * Returns the names of the unavailable components. Their error messages are omitted, because the readiness route needs
 * no token and a message may contain an address or a path.
 */
async function listUnavailableComponents({ archive, broker, db }: Service & Stores): Promise<string[]> {
  const [services, brokerProbe, archiveProbe] = await Promise.allSettled([
    listLiveServices(db),
    broker.countReadyMessages('preparation'),
    archive.ping(),
  ]);
  const hasConsumer = (lane: string) =>
    services.status === 'rejected' ||
    services.value.some(({ role, slots, limited_by }) => role === lane && (slots > 0 || limited_by));
  const availability = {
    database: services.status === 'fulfilled',
    broker: brokerProbe.status === 'fulfilled',
    archive: archiveProbe.status === 'fulfilled',
    'preparation consumer': hasConsumer('preparation'),
    'analysis consumer': hasConsumer('analysis'),
  };
  return Object.entries(availability).flatMap(([name, isAvailable]) => (isAvailable ? [] : name));
}

/** Throws `unavailable` unless Postgres, RabbitMQ and the archive respond, and both kinds of consumer are running. */
export async function assertReady(context: Service & Stores): Promise<void> {
  const components = await listUnavailableComponents(context);
  if (components.length > 0) throw new FirmstackError('unavailable', `Unavailable: ${components.join(', ')}.`);
}
