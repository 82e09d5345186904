import { LANES, type Lane } from '@firmstack/model';
import { waitForAbort } from '@firmstack/runtime/service';
import { type Channel, type ChannelModel, type ConfirmChannel, type ConsumeMessage, connect } from 'amqplib';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import type { TaskMessage } from './queries/claims.ts';

const DEAD_LETTER_QUEUE = 'unreadable';

export const BROKER_TIMEOUT_MS = 10_000;

const dispatchSchema = z.object({ task: z.int().positive(), dispatch: z.int32().positive() });

/** The RabbitMQ client. It only delivers dispatches: a lost message is dispatched again from Postgres. */
export class Broker {
  // Separate connections, because a disk alarm blocks a publishing connection and would stall consumers on it.
  readonly #publishChannel: LazyConnection<ConfirmChannel>;
  readonly #consumeConnection: LazyConnection<ChannelModel>;

  constructor(url: string) {
    this.#consumeConnection = new LazyConnection(url, async (connection) => connection);
    this.#publishChannel = new LazyConnection(url, async (connection) => {
      const channel = await connection.createConfirmChannel();
      // The broker returns a message if its queue was deleted. Reconnecting declares the queue again.
      const reconnect = () => void connection.close().catch(() => {});
      channel
        .on('error', () => {})
        .on('close', reconnect)
        .on('return', reconnect);
      await declareQueues(channel);
      return channel;
    });
  }

  /** Resolves once the broker has confirmed every message. */
  async publishDispatches(lane: Lane, dispatches: TaskMessage[]): Promise<void> {
    const channel = await this.#publishChannel.get();
    const options = { persistent: true, mandatory: true, contentType: 'application/json' };
    for (const dispatch of dispatches) channel.sendToQueue(lane, Buffer.from(JSON.stringify(dispatch)), options);
    await withBrokerTimeout('publish', channel.waitForConfirms());
  }

  /** Returns the number of messages that have not been delivered to a consumer. */
  async countReadyMessages(lane: Lane): Promise<number> {
    return (await withBrokerTimeout('queue check', (await this.#publishChannel.get()).checkQueue(lane))).messageCount;
  }

  /**
   * Consumes one message at a time on a new channel, and acknowledges it after `handleDispatch`. Resolves when `signal`
   * aborts and rejects when the channel is lost, in both cases after the running `handleDispatch` has ended.
   */
  async consumeQueue(
    lane: Lane,
    handleDispatch: (dispatch: TaskMessage) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    const channel = await (await this.#consumeConnection.get()).createChannel();
    const channelLossController = new AbortController();
    channel.on('error', (error) => channelLossController.abort(error));
    channel.on('close', () =>
      channelLossController.abort(new Error(`The RabbitMQ channel of the ${lane} lane was closed.`)),
    );
    const endSignal = AbortSignal.any([signal, channelLossController.signal]);
    let currentDelivery = Promise.resolve();

    async function deliverMessage(message: ConsumeMessage): Promise<void> {
      const dispatch = parseDispatch(message);
      if (!dispatch) return channel.reject(message, false);
      await handleDispatch(dispatch);
      channel.ack(message);
    }

    try {
      await declareQueues(channel);
      await channel.prefetch(1);
      const { consumerTag } = await channel.consume(lane, (message) => {
        if (!message)
          channelLossController.abort(new Error(`RabbitMQ cancelled the subscription to the ${lane} queue.`));
        else if (!endSignal.aborted)
          currentDelivery = deliverMessage(message).catch((error) => channelLossController.abort(error));
      });
      await waitForAbort(endSignal);
      channelLossController.signal.throwIfAborted();
      await withBrokerTimeout('consumer cancel', channel.cancel(consumerTag));
    } finally {
      await currentDelivery;
      await withBrokerTimeout('channel close', channel.close()).catch(() => {});
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#publishChannel.close(), this.#consumeConnection.close()]);
  }
}

/** A connection that opens on first use, and on the next use after it is lost. */
class LazyConnection<T> {
  readonly #url: string;
  readonly #initialize: (connection: ChannelModel) => Promise<T>;
  #connection: ChannelModel | undefined;
  #initialization: Promise<T> | undefined;

  constructor(url: string, initialize: (connection: ChannelModel) => Promise<T>) {
    this.#url = url;
    this.#initialize = initialize;
  }

  get(): Promise<T> {
    this.#initialization ??= this.#openConnection().catch((error) => {
      this.#initialization = undefined;
      throw error;
    });
    return this.#initialization;
  }

  async close(): Promise<void> {
    await this.#initialization?.catch(() => {});
    if (this.#connection) await withBrokerTimeout('connection close', this.#connection.close()).catch(() => {});
  }

  async #openConnection(): Promise<T> {
    const connection = await connect(this.#url, { timeout: BROKER_TIMEOUT_MS, noDelay: true });
    this.#connection = connection;
    connection.on('error', () => {});
    connection.on('close', () => {
      if (this.#connection === connection) this.#connection = this.#initialization = undefined;
    });
    return this.#initialize(connection);
  }
}

export async function declareQueues(channel: Channel): Promise<void> {
  await channel.assertQueue(DEAD_LETTER_QUEUE, { durable: true });
  for (const lane of LANES) {
    await channel.assertQueue(lane, { durable: true, deadLetterExchange: '', deadLetterRoutingKey: DEAD_LETTER_QUEUE });
  }
}

function parseDispatch({ content }: ConsumeMessage): TaskMessage | undefined {
  try {
    return dispatchSchema.parse(JSON.parse(content.toString()));
  } catch {
    return undefined;
  }
}

/** Rejects after `BROKER_TIMEOUT_MS`, because a blocked or frozen broker neither responds nor closes the connection. */
export function withBrokerTimeout<T>(operationName: string, response: Promise<T>): Promise<T> {
  const message = `RabbitMQ ${operationName} timed out after ${BROKER_TIMEOUT_MS} ms.`;
  return pTimeout(response, { milliseconds: BROKER_TIMEOUT_MS, message });
}
