import { deserializeError, ERROR_CODES, ERROR_KINDS, getErrorMessage, serializeError } from '@firmstack/model';
import { z } from 'zod';
import { LineSplitter } from './line-splitter.ts';

// The protocol between a service and its child processes: one JSON object on each line, in both directions.
//   request       {"id": 1, "method": "name", "params": …}
//   notification  {"method": "name", "params": …}
//   response      {"id": 1, "result": …} or {"id": 1, "error": {"code": …, "message": …, "kind": …}}

/** The methods that one side serves. The receiver validates `params` and `result` against these schemas. */
export type RpcContract = Record<string, { params: z.ZodType; result: z.ZodType }>;

type Params<Contract extends RpcContract, Method extends keyof Contract> = z.input<Contract[Method]['params']>;
type Result<Contract extends RpcContract, Method extends keyof Contract> = z.input<Contract[Method]['result']>;

type RpcHandlers<Contract extends RpcContract> = {
  [Method in keyof Contract]: (
    params: Params<Contract, Method>,
  ) => Result<Contract, Method> | Promise<Result<Contract, Method>>;
};

export interface RpcOptions<Local extends RpcContract, Remote extends RpcContract> {
  input: NodeJS.ReadableStream;
  output: NodeJS.WritableStream;
  /** The methods that this side serves. */
  local: Local;
  handlers: RpcHandlers<Local>;
  /** The methods that the other side serves. */
  remote: Remote;
  /** Receives each line that is not a message. Without it, such a line closes the connection. */
  onText?: (line: string) => void;
}

const messageSchema = z.union([
  z.strictObject({ id: z.int().optional(), method: z.string(), params: z.unknown().optional() }),
  z.strictObject({
    id: z.int(),
    error: z.strictObject({ code: z.enum(ERROR_CODES), message: z.string(), kind: z.enum(ERROR_KINDS) }),
  }),
  z.strictObject({ id: z.int(), result: z.unknown().optional() }),
]);

type Message = z.output<typeof messageSchema>;

/** The other side sent a message that violates the contract. */
export class RpcProtocolError extends Error {
  override readonly name = 'RpcProtocolError';
}

/**
 * One end of a connection. Handlers start in the order in which their messages arrive. The end of `input` does not
 * close the connection: its owner calls `close` with an error that says how the other process ended.
 */
export class RpcConnection<Local extends RpcContract, Remote extends RpcContract> {
  readonly #options: RpcOptions<Local, Remote>;
  readonly #pendingCalls = new Map<number, { method: string } & Omit<PromiseWithResolvers<unknown>, 'promise'>>();
  readonly #closeController = new AbortController();
  #nextId = 1;

  constructor(options: RpcOptions<Local, Remote>) {
    this.#options = options;
    // A write to a process that has exited fails with EPIPE. The owner reports the exit instead.
    options.output.on('error', () => {});
    options.input.on('error', (error) => this.close(error));
    const splitter = new LineSplitter();
    const handleLine = (line: Buffer) => {
      try {
        if (!this.closeSignal.aborted) this.#receiveLine(line.toString());
      } catch (error) {
        this.close(error);
      }
    };
    options.input.on('data', (chunk: Buffer) => splitter.splitChunk(chunk).forEach(handleLine));
    // The last output of a crashing process may lack a line feed.
    options.input.on('end', () => {
      if (splitter.remainder.length > 0) handleLine(splitter.remainder);
    });
  }

  /** Aborts on `close`, on a protocol error, and when the handler of a notification throws. */
  get closeSignal(): AbortSignal {
    return this.#closeController.signal;
  }

  call<Method extends keyof Remote & string>(
    method: Method,
    params: Params<Remote, Method>,
  ): Promise<Result<Remote, Method>> {
    if (this.closeSignal.aborted) return Promise.reject(this.closeSignal.reason);
    const id = this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    this.#pendingCalls.set(id, { method, resolve, reject });
    void this.#sendMessage({ id, method, params });
    return promise as Promise<Result<Remote, Method>>;
  }

  /** Resolves when the line has been written, so that a sender of many notifications can apply backpressure. */
  notify<Method extends keyof Remote & string>(method: Method, params: Params<Remote, Method>): Promise<void> {
    return this.#sendMessage({ method, params });
  }

  /** Rejects the pending calls and all later ones with `reason`. A later call does not change `reason`. */
  close(reason: unknown): void {
    this.#closeController.abort(reason);
    for (const { reject } of this.#pendingCalls.values()) reject(this.closeSignal.reason);
    this.#pendingCalls.clear();
  }

  #sendMessage(message: Message): Promise<void> {
    return new Promise((resolve) => this.#options.output.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }

  /** Synchronous, so that an invalid message closes the connection before a later one can complete a call. */
  #receiveLine(line: string): void {
    const message = parseMessage(line);
    if (!message) {
      const { onText } = this.#options;
      if (!onText)
        throw new RpcProtocolError(`Received a line that is not a message: ${JSON.stringify(line.slice(0, 200))}.`);
      onText(line);
    } else if ('method' in message) this.#handleRequest(message);
    else this.#settleCall(message);
  }

  #settleCall(message: Exclude<Message, { method: string }>): void {
    const call = this.#pendingCalls.get(message.id);
    if (!call) throw new RpcProtocolError(`Received a response to the unknown request ${message.id}.`);
    if ('error' in message) call.reject(deserializeError(message.error));
    else {
      assertValid(this.#options.remote[call.method]?.result, message.result, `result of ${call.method}`);
      call.resolve(message.result);
    }
    this.#pendingCalls.delete(message.id);
  }

  #handleRequest({ id, method, params }: Extract<Message, { method: string }>): void {
    const { local, handlers } = this.#options;
    assertValid(Object.hasOwn(local, method) ? local[method]?.params : undefined, params, `params of ${method}`);
    const handler = handlers[method] as (params: unknown) => unknown;
    if (id === undefined) Promise.resolve(handler(params)).catch((error) => this.close(error));
    else {
      void Promise.try(handler, params).then(
        (result) => this.#sendMessage({ id, result }),
        (error) => this.#sendMessage({ id, error: serializeError(error) }),
      );
    }
  }
}

/** Connects a child process to its parent through standard input and output, and exits if the connection ends. */
export function connectToParent<Local extends RpcContract, Remote extends RpcContract>(
  options: Pick<RpcOptions<Local, Remote>, 'local' | 'handlers' | 'remote'>,
): RpcConnection<Local, Remote> {
  const connection = new RpcConnection({ ...options, input: process.stdin, output: process.stdout });
  // A closed connection ignores all further requests, so the parent would wait forever.
  connection.closeSignal.addEventListener('abort', () => {
    console.error(getErrorMessage(connection.closeSignal.reason));
    process.exit(1);
  });
  process.stdin.on('end', () => process.exit());
  return connection;
}

function parseMessage(line: string): Message | undefined {
  try {
    return messageSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/**
 * Validates `value` and discards zod's parsed copy, whose key order is the schema's and would change a snapshot's hash.
 */
function assertValid(schema: z.ZodType | undefined, value: unknown, description: string): void {
  if (!schema) throw new RpcProtocolError(`Received the ${description}, which is not in the contract.`);
  if (z.validate(schema, value)) return;
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (issue) throw new RpcProtocolError(`Invalid ${description} at "${issue.path.join('.')}": ${issue.message}.`);
}
