import { ChangeListener, type Database, openDatabase, prepareDatabase } from '@firmstack/database';
import { FirmstackError, toFirmstackError } from '@firmstack/model';
import type { ServiceProcess } from '@firmstack/runtime/service';
import pRetry from 'p-retry';
import { Broker } from './broker.ts';
import { checkBroker } from './broker-check.ts';

/** A service process with its connections to Postgres and RabbitMQ. */
export interface Service extends ServiceProcess {
  db: Database;
  changes: ChangeListener;
  broker: Broker;
}

const MAX_DB_CONNECTIONS = 16;
const MIN_IDLE_TRANSACTION_MS = 5000;
const SERVER_RETRY_DELAY_MS = 500;

/**
 * Wraps `main` for `runService`: it waits for Postgres, migrates it, and finally closes `broker` and `changes`.
 * A consumer's idle transactions time out, so that a frozen consumer cannot keep the locks of a task that it has lost.
 */
export function withServerConnections(role: 'gateway' | 'consumer', main: (service: Service) => Promise<void>) {
  return async (serviceProcess: ServiceProcess): Promise<void> => {
    const { config, stopSignal } = serviceProcess;
    const { database_url, amqp_url } = config;
    if (!database_url || !amqp_url) {
      throw new FirmstackError('bad_setting', 'Set database_url and amqp_url, or use `npm start` for private servers.');
    }
    const idleTransactionTimeoutMs =
      role === 'gateway' ? undefined : Math.max(MIN_IDLE_TRANSACTION_MS, config.lease_duration);
    const db = openDatabase(database_url, { maxConnections: MAX_DB_CONNECTIONS, idleTransactionTimeoutMs });
    await waitForServer(serviceProcess, 'Postgres', () => prepareDatabase(db));
    const service = { ...serviceProcess, db, changes: new ChangeListener(database_url), broker: new Broker(amqp_url) };
    const mainResult = main(service);
    // The gateway accepts uploads while RabbitMQ is down, so this check runs concurrently with `main`.
    const brokerCheck = waitForServer(serviceProcess, 'RabbitMQ', () => checkBroker(amqp_url)).then(
      () => mainResult,
      // After a stop signal, `main` still gets its grace period.
      (error) => (stopSignal.aborted ? mainResult : Promise.reject(error)),
    );
    await Promise.race([mainResult, brokerCheck]);
    await Promise.all([service.broker.close(), service.changes.close()]);
  };
}

/**
 * Retries `checkServer` until it passes, throws a permanent error, or the service stops. The server may still be
 * starting.
 */
function waitForServer({ log, stopSignal }: ServiceProcess, name: string, checkServer: () => Promise<unknown>) {
  let lastMessage = '';
  return pRetry(checkServer, {
    retries: Number.POSITIVE_INFINITY,
    factor: 1,
    minTimeout: SERVER_RETRY_DELAY_MS,
    signal: stopSignal,
    shouldRetry({ error }) {
      const { kind, message } = toFirmstackError(error);
      if (kind === 'permanent') return false;
      if (message !== lastMessage) log.warn({ error: message }, `waiting for ${name}`);
      lastMessage = message;
      return true;
    },
  });
}
