import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Config } from '@firmstack/config';
import { FirmstackError, getErrorMessage } from '@firmstack/model';

const HEADERS_TIMEOUT_MS = 60_000;
const IDLE_TIMEOUT_MS = 10 * 60_000;

/** Sends `100 Continue` if the client expects it. A request that is rejected before this call transfers no body. */
export function sendContinue(request: IncomingMessage, response: ServerResponse): void {
  if (/100-continue/i.test(request.headers.expect ?? '')) response.writeContinue();
}

export async function startServer(app: RequestListener, config: Pick<Config, 'host' | 'port' | 'shutdown_grace'>) {
  const openResponses = new Set<ServerResponse>();
  let isClosing = false;
  const handleRequest: RequestListener = (request, response) => {
    openResponses.add(response);
    response.on('close', () => {
      openResponses.delete(response);
      if (isClosing) server.closeIdleConnections();
    });
    app(request, response);
  };
  // `requestTimeout` is disabled because Node's default would abort an active upload after five minutes.
  const server = createServer({ requestTimeout: 0, headersTimeout: HEADERS_TIMEOUT_MS }, handleRequest);
  server.on('checkContinue', handleRequest).setTimeout(IDLE_TIMEOUT_MS).listen(config.port, config.host);
  await once(server, 'listening').catch((cause) => {
    const message = `The gateway cannot listen (${getErrorMessage(cause)}). Set another host or port.`;
    throw new FirmstackError('bad_setting', message, { cause });
  });

  return {
    port: (server.address() as AddressInfo).port,
    /** Waits for active uploads. GET responses can be requested again, so they are aborted after `shutdown_grace`. */
    async close(): Promise<void> {
      isClosing = true;
      const graceTimer = setTimeout(() => {
        for (const response of openResponses) if (response.req.method === 'GET') response.destroy();
      }, config.shutdown_grace);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(graceTimer);
    },
  };
}
