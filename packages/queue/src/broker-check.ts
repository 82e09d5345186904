import { FirmstackError, getErrorCode, getErrorMessage } from '@firmstack/model';
import { connect, type ServerProperties } from 'amqplib';
import pRetry from 'p-retry';
import { BROKER_TIMEOUT_MS, declareQueues, withBrokerTimeout } from './broker.ts';

/** The oldest release series with the `consumer_timeout` setting, which long analyses require. */
const MIN_RABBITMQ_VERSION = '3.8';

/** amqplib omits the reply code here, so a missing vhost and a broker that is shutting down give the same message. */
const OPEN_REJECTED_PATTERN = /^Expected ConnectionOpenOk/;
const SECOND_ATTEMPT_DELAY_MS = 1000;

/** amqplib reports handshake failures only as text. */
const REMEDY_BY_MESSAGE: [RegExp, string][] = [
  [/^Handshake terminated by server: 403/, 'Correct the user and the password in amqp_url.'],
  [OPEN_REJECTED_PATTERN, 'Check that the vhost in amqp_url exists and that the user may access it.'],
  [/QueueDeclare; 403/, 'Grant the user in amqp_url the configure, write and read permissions on the vhost.'],
  [/QueueDeclare; 406/, 'Delete that queue, or give Firmstack its own vhost in amqp_url.'],
];
const TLS_ERROR_CODE_PATTERN = /^ERR_(TLS|SSL)_|CERT|^UNABLE_TO_VERIFY/;

/**
 * Connects, declares the queues and returns the server's version. Throws a FirmstackError whose `kind` says whether
 * another attempt can succeed.
 */
export async function checkBroker(url: string): Promise<string> {
  const { product, version } = await pRetry(() => probeBroker(url), {
    retries: 1,
    minTimeout: SECOND_ATTEMPT_DELAY_MS,
    shouldRetry: ({ error }) => OPEN_REJECTED_PATTERN.test(error.message),
  }).catch((cause) => Promise.reject(toStartupError(cause)));
  if (product === 'RabbitMQ' && version.localeCompare(MIN_RABBITMQ_VERSION, 'en', { numeric: true }) < 0) {
    const message = `The server in amqp_url is RabbitMQ ${version}, but Firmstack requires ${MIN_RABBITMQ_VERSION} or later. Upgrade it, or unset amqp_url for a private RabbitMQ.`;
    throw new FirmstackError('unsupported_version', message);
  }
  return version;
}

async function probeBroker(url: string): Promise<ServerProperties> {
  // Each 'error' event also rejects the pending call.
  const connection = (await connect(url, { timeout: BROKER_TIMEOUT_MS })).on('error', () => {});
  try {
    const channel = (await withBrokerTimeout('channel open', connection.createChannel())).on('error', () => {});
    await withBrokerTimeout('queue declaration', declareQueues(channel));
    return connection.connection.serverProperties;
  } finally {
    await withBrokerTimeout('connection close', connection.close()).catch(() => {});
  }
}

function toStartupError(cause: unknown): FirmstackError {
  const code = getErrorCode(cause) ?? '';
  // The AggregateError for a host with several addresses has an empty message.
  const reason = getErrorMessage(cause) || code;
  const message = `Connecting to RabbitMQ failed: ${reason.replace(/\.$/, '')}.`;
  const remedy = TLS_ERROR_CODE_PATTERN.test(code)
    ? "Check the scheme and the host in amqp_url, and the server's certificate."
    : REMEDY_BY_MESSAGE.find(([pattern]) => pattern.test(reason))?.[1];
  if (remedy) return new FirmstackError('broker_rejected', `${message} ${remedy}`, { cause });
  return new FirmstackError('broker_unavailable', message, { kind: 'retryable', cause });
}
