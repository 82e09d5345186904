import { readFile } from 'node:fs/promises';
import { ApiError, Client, type RouteInput, type RouteName, type RouteOutput } from '@firmstack/api';
import { FirmstackError, getErrorMessage } from '@firmstack/model/errors';
import { createBadInputError } from './errors.ts';

export interface ConnectionOptions {
  url?: string;
  token?: string;
}

const INVALID_HEADER_CHARACTER_PATTERN = /[^ -~\xa0-\xff]/;

/** An API client that rethrows network and authentication errors with instructions for the CLI user. */
export class Connection extends Client {
  override fetch<Name extends RouteName>(name: Name, input: RouteInput<Name>, init?: RequestInit): Promise<Response> {
    return super.fetch(name, input, init).catch((error) => Promise.reject(this.translateError(error)));
  }

  override call<Name extends RouteName>(
    name: Name,
    input: RouteInput<Name>,
    init?: RequestInit,
  ): Promise<RouteOutput<Name>> {
    return super.call(name, input, init).catch((error) => Promise.reject(this.translateError(error)));
  }

  listItems<Name extends RouteName>(name: Name, input: RouteInput<Name>) {
    return Array.fromAsync(this.iterateItems(name, input));
  }

  /** Converts an error from sending a request or reading its response into the error that the CLI reports. */
  translateError(error: unknown): Error {
    if (error instanceof FirmstackError) return error;
    if (error instanceof ApiError && error.status === 401) {
      const reason = this.headers.authorization ? 'rejected the token' : 'requires a token';
      const hint =
        'Set --token or FS_TOKEN. A generated token is in the file "token" in the gateway\'s data directory.';
      return new FirmstackError('unauthorized', `${this.baseUrl} ${reason}. ${hint}`);
    }
    if (error instanceof ApiError && error.code !== 'http_error') return error;
    const reason =
      error instanceof SyntaxError ? 'the response is not JSON' : getRootCauseMessage(error).replace(/\.$/, '');
    const hint = 'Start it with `firmstack up`, or set its URL with --url or FS_URL.';
    return new FirmstackError('unreachable', `Firmstack is unreachable at ${this.baseUrl} (${reason}). ${hint}`);
  }
}

function getRootCauseMessage(error: unknown): string {
  if (error instanceof AggregateError) return getRootCauseMessage(error.errors.at(-1));
  return error instanceof Error && error.cause ? getRootCauseMessage(error.cause) : getErrorMessage(error);
}

/** Takes the URL and the token from the flags, then the environment, then the local stack's configuration. */
export async function resolveConnection(options: ConnectionOptions): Promise<Connection> {
  const url = options.url ?? (process.env.FS_URL || undefined);
  const token = options.token ?? (process.env.FS_TOKEN || undefined);
  if (url !== undefined && token !== undefined) return createConnection(parseBaseUrl(url), token);
  const localStack = await findLocalStack();
  const baseUrl = url === undefined ? localStack.url : parseBaseUrl(url);
  // The local stack's token must not be sent to any other server.
  const isLocal = normalizeLocalhost(baseUrl) === normalizeLocalhost(localStack.url);
  return createConnection(baseUrl, token ?? ((isLocal && localStack.token) || process.env.FS_READ_TOKEN));
}

/** Disables the five-minute header and body timeouts of `fetch`, which maintenance requests can exceed. */
export async function disableResponseTimeouts(): Promise<void> {
  const { Agent, setGlobalDispatcher } = await import('undici');
  setGlobalDispatcher(new Agent({ headersTimeout: 0, bodyTimeout: 0 }));
}

const normalizeLocalhost = (url: string) => url.replace('//localhost', '//127.0.0.1');

function createConnection(baseUrl: string, untrimmedToken: string | undefined): Connection {
  const token = untrimmedToken?.trim();
  // `fetch` also rejects these characters, but its error message would reveal the token.
  if (token && INVALID_HEADER_CHARACTER_PATTERN.test(token)) {
    throw createBadInputError('The token contains characters that are not allowed in an HTTP header.');
  }
  return new Connection({ baseUrl, token });
}

function parseBaseUrl(text: string): string {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw createBadInputError(
      '--url and FS_URL must be an HTTP URL without credentials, such as http://127.0.0.1:8080.',
    );
  }
  return (url.origin + url.pathname).replace(/\/+$/, '');
}

async function findLocalStack(): Promise<{ url: string; token: string | undefined }> {
  const { getTokenFile, loadConfig } = await import('@firmstack/config');
  const { formatGatewayUrl, readPortFile } = await import('@firmstack/deploy/address');
  const { host, port, data_dir: dataDir, token, read_token: readToken } = loadConfig();
  const runningPort = Number(process.env.FS_PORT) ? undefined : await readPortFile(dataDir);
  const generatedToken = await readFile(getTokenFile(dataDir), 'utf8').catch(() => undefined);
  return { url: formatGatewayUrl(host, runningPort ?? port), token: token ?? generatedToken ?? readToken };
}
