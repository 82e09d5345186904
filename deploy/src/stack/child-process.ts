import { execa, type Options } from 'execa';
import pTimeout from 'p-timeout';

export interface ChildProcess {
  /** Resolves when the process has exited, with a description such as "exited with code 0". It never rejects. */
  exited: Promise<string>;
  isRunning(): boolean;
  /** Sends `signal`, and SIGKILL if the process is still running after `timeoutMs`. Resolves when it has exited. */
  stop(signal: NodeJS.Signals, timeoutMs?: number): Promise<void>;
}

interface ChildProcessOptions extends Pick<Options, 'cwd' | 'env' | 'extendEnv' | 'uid' | 'gid'> {
  /** The signal that the kernel sends to the child when this process exits, even by SIGKILL. */
  parentDeathSignal: NodeJS.Signals;
  onLine(line: string): void;
}

/** Runs `command` in a new session, so that Ctrl-C reaches only this process, which stops its children in order. */
export function startChildProcess(
  command: string[],
  { parentDeathSignal, onLine, ...options }: ChildProcessOptions,
): ChildProcess {
  const subprocess = execa('setpriv', ['--pdeathsig', parentDeathSignal, '--', ...command], {
    ...options,
    detached: true,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    forceKillAfterDelay: false,
    // Each stream is split into lines separately, so that their partial lines are never interleaved.
    stdout: createLineSink(onLine),
    stderr: createLineSink(onLine),
  });
  let isRunning = true;
  const exited = subprocess.then(({ signal, exitCode, shortMessage }) => {
    isRunning = false;
    if (signal) return `was killed by ${signal}`;
    return exitCode === undefined ? `failed to spawn: ${shortMessage}` : `exited with code ${exitCode}`;
  });
  return {
    exited,
    isRunning: () => isRunning,
    async stop(signal, timeoutMs = 60_000) {
      subprocess.kill(signal);
      await pTimeout(exited, { milliseconds: timeoutMs, fallback: () => subprocess.kill('SIGKILL') });
      await exited;
    },
  };
}

const createLineSink = (onLine: (line: string) => void) =>
  // biome-ignore lint/correctness/useYield: execa requires a generator, and this transform has no output
  function* (line: unknown) {
    onLine(String(line));
  };
