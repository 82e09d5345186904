import { constants, createReadStream, statSync } from 'node:fs';
import { mkdir, opendir, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Blake3Hasher, FirmstackError, hashBlake3, KiB } from '@firmstack/model';
import { withDiskQuota } from '@firmstack/runtime/disk-quota';
import { listProgramPaths, type Sandbox } from '@firmstack/runtime/sandbox';
import { verifyManifest } from './manifest.ts';

/** A tool that the operator has configured. docs/tools.md specifies its inputs and outputs. */
interface ExternalTool {
  command: [string, ...string[]];
  version: string;
  settings: Record<string, unknown>;
  /** Paths that the tool may read besides those that `command` names. */
  readable: string[];
  /** In milliseconds. */
  timeout: number;
}

interface ToolRunOptions {
  sandbox: Sandbox;
  /** The run's scratch directory, which contains `inputDir`. */
  dir: string;
  inputDir: string;
  scratchQuotaBytes: number;
  cpuCount: number;
  signal: AbortSignal;
  /** Called after each write with the last `LOG_TAIL_LENGTH` characters of the tool's stdout and stderr. */
  onLog(logTail: string): void;
}

const CONTRACT_VERSION = 1;
const LOG_TAIL_LENGTH = 64 * KiB;

/**
 * Returns, for each element of `command`, its absolute path if it names a file, and otherwise undefined. The paths must
 * be absolute, because a tool runs in its scratch directory.
 */
function resolveCommandFiles({ command }: ExternalTool): Promise<(string | undefined)[]> {
  const resolveFile = async (argument: string) =>
    (await stat(argument).catch(() => undefined))?.isFile() ? resolve(argument) : undefined;
  return Promise.all(command.map(resolveFile));
}

/**
 * Returns true for a host file that stays unreadable even if `command` names it. An argument such as `/etc/shadow` more
 * likely means a path in the firmware.
 */
function isPrivateHostFile(file: string): boolean {
  if (/^\/(dev|proc|sys)\//.test(file)) return true;
  return file.startsWith('/etc/') && (statSync(file).mode & constants.S_IROTH) === 0;
}

/** Returns a hash of everything that can affect the tool's output, including the contents of its script. */
export async function computeToolProfile(tool: ExternalTool): Promise<string> {
  const hasher = new Blake3Hasher();
  for (const file of await resolveCommandFiles(tool)) {
    if (file) for await (const chunk of createReadStream(file)) hasher.update(chunk);
  }
  return hashBlake3(
    JSON.stringify([CONTRACT_VERSION, tool.command, tool.version, tool.settings, hasher.digest('hex')]),
  );
}

/** Runs the tool and returns its output files, verified against its manifest. Exit code 0 alone is not success. */
export async function runExternalTool(
  tool: ExternalTool,
  runOptions: ToolRunOptions,
): Promise<{ dir: string; paths: string[] }> {
  const workDir = join(runOptions.dir, 'work');
  const request = {
    contract: CONTRACT_VERSION,
    input_dir: runOptions.inputDir,
    output_dir: join(workDir, 'output'),
    manifest_file: join(workDir, 'manifest.json'),
    settings: tool.settings,
    cpus: runOptions.cpuCount,
    scratch_bytes: runOptions.scratchQuotaBytes,
  };
  const requestFile = join(workDir, 'request.json');
  await mkdir(request.output_dir, { recursive: true });
  await writeFile(requestFile, JSON.stringify(request));
  const resolvedFiles = await resolveCommandFiles(tool);
  const [command = '', ...args] = tool.command.map((argument, index) => resolvedFiles[index] ?? argument);
  const commandFiles = resolvedFiles.filter((file) => file !== undefined).filter((file) => !isPrivateHostFile(file));
  // Setup may have installed Node in a home directory, and a shell script may call it.
  const readable = [...commandFiles, ...listProgramPaths('node'), ...tool.readable];
  runOptions.sandbox.grantWrite(runOptions.dir, workDir);
  for await (const { parentPath, name } of await opendir(runOptions.inputDir, { recursive: true })) {
    runOptions.sandbox.grantRead(runOptions.inputDir, join(parentPath, name));
  }

  const quota = {
    dir: runOptions.dir,
    limitBytes: runOptions.scratchQuotaBytes,
    writerName: 'The tool',
    signal: runOptions.signal,
  };
  await withDiskQuota(quota, async (signal) => {
    const launchOptions = {
      command,
      args: [...args, requestFile],
      cwd: workDir,
      readable,
      inputs: [runOptions.inputDir],
      signal,
    };
    const processOptions = { stdin: 'ignore', all: true, buffer: false, reject: false, timeout: tool.timeout } as const;
    const subprocess = runOptions.sandbox.spawn(launchOptions, processOptions);
    let logTail = '';
    subprocess.all.setEncoding('utf8').on('data', (text: string) => {
      logTail = (logTail + text).slice(-LOG_TAIL_LENGTH);
      runOptions.onLog(logTail);
    });
    const result = await subprocess;
    signal.throwIfAborted();
    if (result.timedOut) {
      throw new FirmstackError('tool_timed_out', `The tool exceeded its timeout of ${tool.timeout / 1000} s.`);
    }
    if (result.failed) {
      const exitDescription = result.signal ? `was terminated by ${result.signal}` : `exited with ${result.exitCode}`;
      throw new FirmstackError(
        'tool_failed',
        `The tool ${exitDescription}. ${logTail.trim().split('\n').at(-1)?.slice(-500)}`.trim(),
      );
    }
  });
  return { dir: request.output_dir, paths: await verifyManifest(request.manifest_file, request.output_dir) };
}
