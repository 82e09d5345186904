import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

/** Starts the service `name` as a child process and collects its logs. `wrapper` is a command prefix that execs it. */
export function startService(name, settings, { env = {}, nodeOptions = [], wrapper = [] } = {}) {
  const mainFile = fileURLToPath(new URL(`../../services/${name}/src/main.ts`, import.meta.url));
  const settingVariables = Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [`FS_${key.toUpperCase()}`, key === 'tools' ? JSON.stringify(value) : String(value)]);
  const [program, ...args] = [...wrapper, process.execPath, ...nodeOptions, mainFile];
  const subprocess = execa(program, args, {
    env: { ...Object.fromEntries(settingVariables), ...env },
    stdin: 'ignore',
    all: true,
    buffer: false,
    reject: false,
    forceKillAfterDelay: false,
  });
  const logs = [];
  const events = new EventEmitter().setMaxListeners(0);
  createInterface({ input: subprocess.all }).on('line', (line) => {
    logs.push(line.startsWith('{"level"') ? JSON.parse(line) : { level: 'error', msg: line });
    if (process.env.FS_TEST_LOG) console.log(line);
    events.emit('change');
  });
  const service = {
    name,
    pid: subprocess.pid,
    logs,
    isAlive: true,
    /** Resolves to the exit code, which is undefined if a signal terminated the process. */
    exited: subprocess.then(({ exitCode }) => {
      service.isAlive = false;
      events.emit('change');
      return exitCode;
    }),
    sendSignal: (signal) => subprocess.kill(signal),
    stop(signal = 'SIGTERM') {
      subprocess.kill(signal);
      return service.exited;
    },
    /** Waits until the service has logged `message` `occurrenceCount` times, and returns the last of those entries. */
    async waitForLog(message, occurrenceCount = 1) {
      for (;;) {
        const entry = logs.filter(({ msg }) => msg === message)[occurrenceCount - 1];
        if (entry) return entry;
        if (!service.isAlive) {
          const logText = logs.map((logEntry) => JSON.stringify(logEntry)).join('\n');
          throw new Error(`${name} exited before it logged "${message}":\n${logText}`);
        }
        await once(events, 'change');
      }
    },
  };
  return service;
}
