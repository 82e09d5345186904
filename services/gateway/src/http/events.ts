import { once } from 'node:events';
import type { ChangeNotification } from '@firmstack/database';
import { findGatewayTaskProgress, type Service } from '@firmstack/queue';
import type { Response } from 'express';

const FLUSH_INTERVAL_MS = 200;
const KEEP_ALIVE_INTERVAL_MS = 20_000;
/** If more events are pending, as for a slow client, one `resync` event replaces them. */
const MAX_PENDING_EVENTS = 500;

/** Streams database changes as server-sent events, until the client disconnects or the gateway stops. */
export async function streamChanges({ changes, db, stopSignal }: Service, response: Response): Promise<void> {
  const pendingEvents = new Set<string>();
  const queueResync = () => {
    pendingEvents.clear();
    pendingEvents.add('event: resync\ndata: {}\n\n');
  };
  const addEvent = (name: string, data: object) => {
    pendingEvents.add(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
    if (pendingEvents.size > MAX_PENDING_EVENTS) queueResync();
  };
  const handleChange = (change: ChangeNotification) => {
    if ('lane' in change && change.lane === 'gateway') {
      // A failed read is ignored, because the next progress report supersedes this one.
      findGatewayTaskProgress(db, change.task).then(
        (progress) => progress && addEvent('progress', progress),
        () => {},
      );
      return;
    }
    const { kind, id } = change;
    const isImport = kind === 'preparation' || kind === 'extraction_upgrade';
    addEvent('change', { kind: isImport ? 'import' : kind, id });
  };
  const flushTimer = setInterval(() => {
    if (pendingEvents.size === 0 || response.writableNeedDrain) return;
    response.write([...pendingEvents].join(''));
    pendingEvents.clear();
  }, FLUSH_INTERVAL_MS);
  const keepAliveTimer = setInterval(() => pendingEvents.add(':\n\n'), KEEP_ALIVE_INTERVAL_MS);

  changes.on('change', handleChange).on('resync', queueResync);
  response.type('text/event-stream').write('retry: 1000\n\n');
  await once(response, 'close', { signal: stopSignal }).catch(() => response.end());
  changes.off('change', handleChange).off('resync', queueResync);
  clearInterval(flushTimer);
  clearInterval(keepAliveTimer);
}
