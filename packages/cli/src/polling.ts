import { setTimeout as sleep } from 'node:timers/promises';
import type { Import, Program } from '@firmstack/api';
import { getErrorCode } from '@firmstack/model/errors';
import type { Connection } from './connection.ts';
import { formatCounter, ProgressDisplay, type ProgressRow } from './progress.ts';

/** How long to retry when a gateway that responded earlier becomes unavailable, for example during a restart. */
export const RECONNECT_TIMEOUT_MS = 10 * 60_000;

export const RECONNECTING_STATUS = 'Reconnecting to the gateway';

const MIN_POLL_INTERVAL_MS = 25;
const MAX_POLL_INTERVAL_MS = 500;
const BACKOFF_FACTOR = 1.3;

/** The limit per poll: enough for all running imports, without a request for each queued import of a large batch. */
const MAX_POLLED_IMPORTS = 16;

/** The final result, or the progress rows to display until the next poll. */
type PollResult<Result> = { result: Result } | { progressRows: ProgressRow[] };

/** Calls `poll` with exponential backoff until it returns a result. Retries it while the gateway is unavailable. */
export async function pollUntilDone<Result>(poll: () => Promise<PollResult<Result>>): Promise<Result> {
  const { default: pRetry } = await import('p-retry');
  using progress = new ProgressDisplay();
  let intervalMs = MIN_POLL_INTERVAL_MS;
  for (;;) {
    const pollResult = await pRetry(poll, {
      retries: Infinity,
      maxRetryTime: RECONNECT_TIMEOUT_MS,
      minTimeout: intervalMs,
      maxTimeout: MAX_POLL_INTERVAL_MS,
      factor: BACKOFF_FACTOR,
      shouldRetry({ error }) {
        const isGatewayDown = getErrorCode(error) === 'unreachable' || getErrorCode(error) === 'unavailable';
        if (isGatewayDown) progress.showRows([{ name: 'Firmstack', status: RECONNECTING_STATUS }]);
        return isGatewayDown;
      },
    });
    if ('result' in pollResult) return pollResult.result;
    progress.showRows(pollResult.progressRows);
    await sleep(intervalMs);
    intervalMs = Math.min(MAX_POLL_INTERVAL_MS, intervalMs * BACKOFF_FACTOR);
  }
}

export const isImportFinished = ({ state }: Pick<Import, 'state'>) =>
  state === 'completed' || state === 'failed' || state === 'cancelled';

/** Returns true if preparation has ended, whether or not it succeeded. */
export const isPreparationFinished = ({ state }: Import) => state !== 'queued' && state !== 'preparing';

export const isAnalysisPending = ({ state }: Pick<Program, 'state'>) => state === 'queued' || state === 'analyzing';

export function toProgressRow({ name, label, state, progress, programs, error }: Import): ProgressRow {
  const { phase, done, total } = progress;
  const counter = total ? formatCounter(done, total) : '';
  const detailByState = {
    preparing: `${phase} ${counter || done || ''}`,
    analyzing: `${programs.done}/${programs.selected} programs${counter && `, ${counter} functions`}`,
  };
  const detail = state === 'preparing' || state === 'analyzing' ? detailByState[state] : error?.message;
  return { name, status: label, fraction: total ? done / total : undefined, detail };
}

/** Polls until `isDone` is true for all of `imports`, and returns their latest records in the same order. */
export function waitForImports(
  connection: Connection,
  imports: Import[],
  isDone: (importRecord: Import) => boolean = isImportFinished,
): Promise<Import[]> {
  const latestImportsById = new Map(imports.map((item) => [item.id, item]));
  const listPendingImports = () => [...latestImportsById.values()].filter((item) => !isDone(item));
  return pollUntilDone<Import[]>(async () => {
    for (const { id } of listPendingImports().slice(0, MAX_POLLED_IMPORTS)) {
      latestImportsById.set(id, await connection.call('getImport', { id }));
    }
    const progressRows = listPendingImports().map(toProgressRow);
    if (progressRows.length > 0) return { progressRows };
    return { result: imports.map((item) => latestImportsById.get(item.id) ?? item) };
  });
}

/** Waits until the import is prepared, which `choosePrograms` requires, and then queues the analyses of `paths`. */
export async function startAnalyses(connection: Connection, importId: string, paths: string[]): Promise<void> {
  await waitForImports(connection, [await connection.call('getImport', { id: importId })], isPreparationFinished);
  await connection.call('choosePrograms', { id: importId, paths });
}
