import { getErrorMessage } from '@firmstack/model';
import pRetry from 'p-retry';
import { printStatus } from '../terminal.ts';

const REQUEST_TIMEOUT_MS = 5000;
const REPORT_INTERVAL_MS = 30_000;

/** Options that make p-retry call a readiness probe every 100 ms. */
export const POLLING_OPTIONS = { retries: Number.POSITIVE_INFINITY, minTimeout: 100, factor: 1 };

async function assertGatewayReady(gatewayUrl: string, signal: AbortSignal): Promise<void> {
  const requestSignal = AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);
  const failureReason = await fetch(`${gatewayUrl}/ready`, { signal: requestSignal })
    .then((response) => (response.ok ? undefined : response.text()))
    .catch(() => `no response from ${gatewayUrl}`);
  if (failureReason !== undefined) throw new Error(failureReason);
}

/** Resolves when the gateway's /ready succeeds, or when `signal` aborts. */
export async function waitForGateway(gatewayUrl: string, signal: AbortSignal): Promise<void> {
  let lastReportTimeMs = Date.now();
  await pRetry(() => assertGatewayReady(gatewayUrl, signal), {
    ...POLLING_OPTIONS,
    signal,
    onFailedAttempt({ error }) {
      if (Date.now() - lastReportTimeMs <= REPORT_INTERVAL_MS) return;
      printStatus(`The gateway is not ready yet: ${getErrorMessage(error)}`);
      lastReportTimeMs = Date.now();
    },
  }).catch((error) => {
    if (!signal.aborted) throw error;
  });
}
