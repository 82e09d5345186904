import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GatewayTaskKind, TaskKind } from '@firmstack/model';
import pg from 'pg';
import type { Role } from './tables/tasks.ts';

export type ChangeNotification =
  | { kind: 'import'; id: string }
  | {
      kind: TaskKind | GatewayTaskKind;
      id: string;
      lane: Role;
      task: number;
      event: 'queued' | 'running' | 'cancelled' | 'ended';
    };

const RECONNECT_DELAY_MS = 500;

/** Emits the notifications of the database's triggers. `resync` means that notifications may have been missed. */
export class ChangeListener extends EventEmitter<{ change: [ChangeNotification]; resync: [] }> {
  readonly #closeController = new AbortController();
  readonly #listenLoop: Promise<void>;

  constructor(url: string) {
    super();
    this.setMaxListeners(0);
    this.#listenLoop = this.#listenForChanges(url);
  }

  async close(): Promise<void> {
    this.#closeController.abort();
    await this.#listenLoop;
  }

  async #listenForChanges(url: string): Promise<void> {
    const { signal } = this.#closeController;
    while (!signal.aborted) {
      const client = new pg.Client({ connectionString: url, keepAlive: true, connectionTimeoutMillis: 10_000 });
      client.on('error', () => {});
      client.on('notification', ({ payload }) => {
        if (payload) this.emit('change', JSON.parse(payload));
        else this.emit('resync');
      });
      try {
        await client.connect();
        await client.query('listen changes');
        this.emit('resync');
        await once(client, 'end', { signal });
      } catch {
        // The error is not logged here, because the service's heartbeat reports the same outage.
        await sleep(RECONNECT_DELAY_MS, undefined, { signal }).catch(() => {});
      } finally {
        await client.end();
      }
    }
  }
}
