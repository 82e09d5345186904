import { once } from 'node:events';
import { type Config, loadConfig } from '@firmstack/config';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { createLogger, type Logger } from './logger.ts';

export interface ServiceProcess {
  config: Config;
  log: Logger;
  /** Aborts at the first SIGINT or SIGTERM. Later signals are ignored. */
  stopSignal: AbortSignal;
}

/** Loads the settings, runs `main` until it returns or throws, and exits. `main` must return after `stopSignal`. */
export async function runService(name: string, main: (process: ServiceProcess) => Promise<void>): Promise<never> {
  const stopController = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopController.abort());
  let log = createLogger(name, { log_level: 'info' });
  try {
    const config = loadConfig();
    log = createLogger(name, config);
    await main({ config, log, stopSignal: stopController.signal });
    log.info('stopped');
  } catch (error) {
    if (!stopController.signal.aborted) {
      log.error(error instanceof FirmstackError ? { code: error.code } : { err: error }, getErrorMessage(error));
      process.exitCode = 1;
    }
  }
  await new Promise((resolve) => log.flush(resolve));
  process.exit();
}

export async function waitForAbort(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}
