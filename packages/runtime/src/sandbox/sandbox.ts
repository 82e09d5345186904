import { closeSync, openSync } from 'node:fs';
import { FirmstackError } from '@firmstack/model';
import { execa, type Options, type ResultPromise } from 'execa';
import { buildBubblewrapCommand } from './bubblewrap.ts';
import { buildLandlockCommand } from './landlock.ts';
import { listPrivatePaths, listSystemPaths, type PathRules } from './paths.ts';
import { listProgramPaths } from './program.ts';
import { assertDirectoriesReadable, grantCreate, grantOwnership, grantRead } from './tool-user.ts';

type SandboxKind = 'bubblewrap' | 'landlock' | 'none';

interface SandboxOptions {
  /** `bubblewrap` unless set. */
  kind?: SandboxKind;
  /** Paths that every tool may read, in addition to the system directories. */
  readable?: string[];
  /** Paths with credentials or stored data. They stay hidden even if a readable directory contains them. */
  hidden?: string[];
}

interface LaunchOptions {
  /** The tool may read this program, its interpreter and their libraries. */
  command: string;
  args: string[];
  /** The tool may write here. */
  cwd: string;
  /** Added to PATH and a UTF-8 locale, with HOME and TMPDIR set to `cwd`. Nothing else is inherited. */
  env?: Record<string, string>;
  /** Installed files and directories that the tool may read. Their permissions are never changed. */
  readable?: string[];
  /** The service's files and directories that the tool may read. Call `grantRead` for the files in a directory. */
  inputs?: string[];
  /** Directories that the tool may write to besides `cwd`. Call `grantWrite` for their subdirectories. */
  writable?: string[];
  /** Aborting it kills the tool and all of its descendants. */
  signal?: AbortSignal;
}

/** Matches the error output of the launcher programs when they fail to start a tool. */
export const LAUNCH_ERROR_PATTERN = /^(?:sh|bwrap|setpriv|landlock): /m;

/**
 * Starts a watcher and then executes the command. Descriptor 3 is a pipe from this process, so it closes however this
 * process ends, SIGKILL included, and the watcher then kills the process group. `#spawnProcess` also closes it when the
 * tool exits, which kills the tool's remaining descendants.
 */
const WATCHER_SCRIPT = '(read -r _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';
const FIRST_PASSED_FD = 4;

const REMEDY_BY_SANDBOX_KIND = {
  bubblewrap:
    'Install bubblewrap and allow it to create namespaces; as root, its child also needs CAP_SETUID. In a container, set "sandbox: landlock" (FS_SANDBOX=landlock).',
  landlock: 'Run the service as a user other than root, on Linux 5.13 or later with Landlock enabled.',
};

/** Starts tools so that they cannot outlive this process, and can access only the paths that they need. */
export class Sandbox {
  readonly kind: SandboxKind;
  /** Whether tools run as the tool user instead of the service's user, which is then root. */
  readonly runsAsToolUser: boolean;
  readonly #readable: string[];
  readonly #hidden: string[];
  readonly #systemPaths = listSystemPaths();

  private constructor({ kind = 'bubblewrap', readable = [], hidden = [] }: SandboxOptions) {
    this.kind = kind;
    this.runsAsToolUser = kind === 'bubblewrap' && process.getuid?.() === 0;
    this.#readable = readable;
    this.#hidden = hidden;
  }

  /** Throws `sandbox_unavailable` unless `/bin/true` runs in the sandbox. */
  static async create(options: SandboxOptions = {}): Promise<Sandbox> {
    const sandbox = new Sandbox(options);
    const { kind } = sandbox;
    if (kind === 'none') return sandbox;
    const failure = await sandbox.#runSelfTest();
    if (failure === undefined) return sandbox;
    const message = `Tools cannot be confined with ${kind} (${failure}). ${REMEDY_BY_SANDBOX_KIND[kind]} To run them unconfined, with access to all that Firmstack can access, set "sandbox: none" (FS_SANDBOX=none).`;
    throw new FirmstackError('sandbox_unavailable', message);
  }

  /** Starts a tool. `ioOptions` takes execa's options for input and output; `launch` determines all others. */
  spawn<const IoOptions extends Options = Record<never, never>>(
    launch: LaunchOptions,
    ioOptions?: IoOptions,
  ): ResultPromise<IoOptions> {
    const { command, cwd, readable = [], inputs = [], writable = [] } = launch;
    if (this.runsAsToolUser) {
      for (const path of inputs) grantRead(path, path);
      for (const path of [cwd, ...writable]) grantCreate(path);
    }
    const rules = this.#buildRules(readable);
    rules.readable.push(...listProgramPaths(command), ...inputs);
    rules.writable.push(cwd, ...writable);
    return this.#spawnProcess(launch, rules, ioOptions) as unknown as ResultPromise<IoOptions>;
  }

  /** Lets tools read `path`, which the service created below `baseDir`, one of their inputs or writable directories. */
  grantRead(baseDir: string, path: string): void {
    if (this.runsAsToolUser) grantRead(baseDir, path);
  }

  /** Lets tools modify `directory` and its direct entries, which the service created in their writable `baseDir`. */
  grantWrite(baseDir: string, directory: string): void {
    if (this.runsAsToolUser) grantOwnership(baseDir, directory);
  }

  /** Runs `/bin/true` in the sandbox. Returns the reason if that fails. */
  async #runSelfTest(): Promise<string | undefined> {
    // Root would keep its capabilities, and without mounts another user could not reach the data directory.
    if (this.kind === 'landlock' && process.getuid?.() === 0) return 'the service runs as root';
    const launch = { command: '/bin/true', args: [], cwd: '/' };
    const { failed, stderr, exitCode } = await this.#spawnProcess(launch, this.#buildRules([]), { reject: false });
    return failed ? String(stderr).trim() || `exit code ${exitCode}` : undefined;
  }

  #buildRules(toolPaths: string[]): PathRules {
    const readable = [...this.#readable, ...toolPaths];
    if (this.runsAsToolUser) assertDirectoriesReadable(readable);
    return { system: this.#systemPaths, readable, writable: [], hidden: this.#hidden };
  }

  #buildCommandPrefix(rules: PathRules, cwd: string, passFile: (path: string) => number): string[] {
    if (this.kind === 'none') return [];
    if (this.kind === 'landlock') return buildLandlockCommand(rules);
    const hidden = [...rules.hidden, ...listPrivatePaths()];
    return buildBubblewrapCommand({ ...rules, hidden }, { cwd, runsAsToolUser: this.runsAsToolUser, passFile });
  }

  #spawnProcess(launch: LaunchOptions, rules: PathRules, ioOptions: Options = {}) {
    const { stdin = 'pipe', stdout = 'pipe', stderr = 'pipe', ...otherOptions } = ioOptions;
    using openFiles = new DisposableStack();
    const passedFds: number[] = [];
    const passFile = (path: string) => {
      passedFds.push(openFiles.adopt(openSync(path, 'r'), closeSync));
      return FIRST_PASSED_FD + passedFds.length - 1;
    };
    const prefix = this.#buildCommandPrefix(rules, launch.cwd, passFile);
    const subprocess = execa('sh', ['-c', WATCHER_SCRIPT, 'sh', ...prefix, launch.command, ...launch.args], {
      ...otherOptions,
      stdio: [stdin, stdout, stderr, 'pipe', ...passedFds],
      cwd: launch.cwd,
      extendEnv: false,
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: launch.cwd, TMPDIR: launch.cwd, ...launch.env },
      killDescendants: true,
      killSignal: 'SIGKILL',
      cancelSignal: launch.signal,
    } as Options);
    const child = subprocess.nodeChildProcess;
    child.once('exit', () => (child.stdio[3] as NodeJS.WritableStream | null)?.end());
    return subprocess;
  }
}
