import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { basename } from 'node:path/posix';
import { unescape as decodePercents } from 'node:querystring';
import type { Config } from '@firmstack/config';
import { FirmstackError, getErrorMessage, type ImportOptions, type Upload } from '@firmstack/model';
import type { Intake } from './intake.ts';

const MAX_REDIRECTS = 10;
const IDLE_TIMEOUT_MS = 60_000;

const createDownloadError = (url: URL, reason: string, cause?: unknown) =>
  new FirmstackError('download_failed', `The download from ${url.host} failed: ${reason}.`, { cause });

/** An entry of `download_hosts` without a port allows any port. */
function assertHostAllowed(url: URL, allowedHosts: string[]): void {
  const port = url.port || (url.protocol === 'https:' ? 443 : 80);
  const isHostAllowed = allowedHosts.some((host) =>
    [url.hostname, `${url.hostname}:${port}`].includes(host.toLowerCase()),
  );
  if (!isHostAllowed || !/^https?:$/.test(url.protocol)) {
    throw new FirmstackError(
      'host_not_allowed',
      `${url.host} is not in download_hosts. Add it there, or upload the file.`,
    );
  }
}

const getDownloadName = (url: URL) => decodePercents(basename(url.pathname)) || url.hostname;

/** Yields the response body unmodified. `fetch` is not used, because it would decode a Content-Encoding. */
async function* downloadFile(initialUrl: URL, allowedHosts: string[], signal: AbortSignal): AsyncGenerator<Buffer> {
  let url = initialUrl;
  try {
    for (let redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
      assertHostAllowed(url, allowedHosts);
      const response = await sendGetRequest(url, signal);
      const { statusCode = 0, headers } = response;
      if (statusCode === 200) return yield* response;
      response.destroy();
      if (statusCode < 300 || statusCode >= 400 || !headers.location)
        throw createDownloadError(url, `the server responded with status ${statusCode}`);
      url = new URL(headers.location, url);
    }
    throw createDownloadError(url, `the server redirected more than ${MAX_REDIRECTS} times`);
  } catch (error) {
    throw error instanceof FirmstackError ? error : createDownloadError(url, getErrorMessage(error), error);
  }
}

async function sendGetRequest(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  const request = (url.protocol === 'https:' ? https : http).get(url, { signal, timeout: IDLE_TIMEOUT_MS });
  request
    .on('timeout', () => request.destroy(new Error(`no data was received for ${IDLE_TIMEOUT_MS / 1000} s`)))
    .on('error', () => {});
  const [response] = await once(request, 'response');
  return response;
}

/** Downloads `url` as one upload. `name` defaults to the last component of its path. */
export function importFromUrl(
  { config, intake }: { config: Config; intake: Intake },
  request: { url: URL; name: string | undefined; options: ImportOptions; idempotencyKey: string | null },
  signal: AbortSignal,
): Promise<Upload[]> {
  const { url, name = getDownloadName(url), options, idempotencyKey } = request;
  assertHostAllowed(url, config.download_hosts);
  return intake.accept(idempotencyKey, async (addFile) => {
    await addFile(name, downloadFile(url, config.download_hosts, signal));
    return options;
  });
}
