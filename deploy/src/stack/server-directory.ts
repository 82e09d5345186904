import { appendFileSync, existsSync } from 'node:fs';
import { chown, lchown, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { execa } from 'execa';
import pRetry from 'p-retry';
import { type ChildProcess, startChildProcess } from './child-process.ts';
import { POLLING_OPTIONS } from './readiness.ts';
import type { RestartableProcess } from './supervisor.ts';

/** A server of the private stack. It restarts on the same ports, with the same credentials. */
export interface PrivateServer extends RestartableProcess {
  url: string;
  /** Stops the server with SIGKILL. */
  kill(): Promise<void>;
}

/** The ids that a server runs as. Both are undefined if it runs as the current user. */
type SystemAccount = { uid?: number; gid?: number };

const START_TIMEOUT_MS = 600_000;
const LOG_TAIL_LINE_COUNT = 12;

/**
 * Opens the working directory as descriptor 4 and sets $HOME to its path under /proc. The server then works even if its
 * user cannot traverse a parent directory (/root), or if its scripts mishandle spaces. The descriptor also holds a lock
 * that all the server's processes inherit, so after a crash the next server waits until all of them have exited.
 */
const LOCK_AND_SET_HOME_SCRIPT = 'exec 4<. && flock --wait 60 4 && cd / && export HOME=/proc/$$/fd/4';

async function lookUpAccount(userName: string): Promise<SystemAccount> {
  const queryId = async (flag: string) => Number((await execa('id', [flag, userName])).stdout);
  return { uid: await queryId('-u'), gid: await queryId('-g') };
}

/** The home directory and log file of one private server. It writes files and runs processes as the server's user. */
export class ServerDirectory {
  readonly homeDir: string;
  readonly #serverName: string;
  readonly #logFile: string;
  readonly #account: SystemAccount;

  private constructor(serverName: string, dir: string, account: SystemAccount) {
    this.homeDir = join(dir, 'home');
    this.#serverName = serverName;
    this.#logFile = join(dir, 'server.log');
    this.#account = account;
  }

  /** Creates the directory and rotates the log. If this process is root, the server runs as `systemUser`. */
  static async open(serverName: string, dir: string, systemUser: string): Promise<ServerDirectory> {
    const account = process.getuid?.() === 0 ? await lookUpAccount(systemUser) : {};
    const directory = new ServerDirectory(serverName, dir, account);
    await mkdir(directory.homeDir, { recursive: true, mode: 0o700 });
    await chown(directory.homeDir, account.uid ?? -1, account.gid ?? -1);
    if (existsSync(directory.#logFile)) await rename(directory.#logFile, `${directory.#logFile}.1`);
    await writeFile(directory.#logFile, '', { mode: 0o600 });
    return directory;
  }

  async writeFile(relativePath: string, text: string): Promise<void> {
    const file = join(this.homeDir, relativePath);
    await rm(file, { force: true });
    await writeFile(file, text, { flag: 'wx', mode: 0o600 });
    await lchown(file, this.#account.uid ?? -1, this.#account.gid ?? -1);
  }

  /** Runs a shell script with $HOME set to `homeDir`. The script must end in `exec`. */
  runScript(script: string, parentDeathSignal: NodeJS.Signals, env: Record<string, string>): ChildProcess {
    return this.runProgram(['sh', '-c', `${LOCK_AND_SET_HOME_SCRIPT} && ${script}`], parentDeathSignal, env);
  }

  /** Runs a program without $HOME and without the directory lock. */
  runProgram(command: string[], parentDeathSignal: NodeJS.Signals, env: Record<string, string>): ChildProcess {
    return startChildProcess(command, {
      ...this.#account,
      cwd: this.homeDir,
      extendEnv: false,
      env: { PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', ...env },
      parentDeathSignal,
      onLine: (line) => appendFileSync(this.#logFile, `${line}\n`),
    });
  }

  /**
   * Retries `probeServer` until it resolves. Kills `child` and throws if the probe throws a `FirmstackError`, if
   * `child` exits, or after START_TIMEOUT_MS.
   */
  async waitUntilReady(child: ChildProcess, probeServer: () => Promise<unknown>): Promise<void> {
    const probeRunningServer = async () => {
      if (child.isRunning()) return probeServer();
      throw new FirmstackError('server_failed', `the process ${await child.exited}`);
    };
    await pRetry(probeRunningServer, {
      ...POLLING_OPTIONS,
      maxRetryTime: START_TIMEOUT_MS,
      shouldRetry: ({ error }) => !(error instanceof FirmstackError),
    }).catch(async (error) => {
      await child.stop('SIGKILL');
      throw await this.createStartError(getErrorMessage(error));
    });
  }

  async createStartError(reason: string): Promise<FirmstackError> {
    const logTail = (await readFile(this.#logFile, 'utf8')).trim().split('\n').slice(-LOG_TAIL_LINE_COUNT).join('\n');
    const message = `${this.#serverName} did not start: ${reason}. The last lines of ${this.#logFile}:\n${logTail}`;
    return new FirmstackError('server_failed', message);
  }
}
