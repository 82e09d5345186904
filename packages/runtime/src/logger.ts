import type { Config } from '@firmstack/config';
import { type Logger, pino } from 'pino';

export type { Logger };

/** Logs JSON lines to standard output. JSON escaping keeps a file name from injecting lines or terminal sequences. */
export function createLogger(service: string, config: Pick<Config, 'log_level'>): Logger {
  return pino({
    level: config.log_level,
    base: { service, pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
}
