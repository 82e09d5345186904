import { FirmstackError, formatSize, MiB, toStorableText } from '@firmstack/model';
import { LAUNCH_ERROR_PATTERN, type Sandbox } from '@firmstack/runtime/sandbox';

const METADATA_LIMIT_BYTES = 64 * MiB;
const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const RESOURCE_ERROR_PATTERN = /No space left on device|Disk quota exceeded|Cannot allocate memory|Too many open files/;

export interface MediaInput {
  sandbox: Sandbox;
  file: string;
  outputDir: string;
  signal?: AbortSignal;
  /** The timeout of each run of ffprobe or ffmpeg. The default is 15 minutes. */
  timeoutMs?: number;
}

export function createUndecodableError(reason: string): FirmstackError {
  return new FirmstackError('media_undecodable', `This file cannot be decoded: ${reason}. Download it to inspect it.`);
}

/** Runs ffprobe or ffmpeg on the input and returns its standard output. */
export async function runMediaTool(
  command: 'ffprobe' | 'ffmpeg',
  { sandbox, file, outputDir, signal, timeoutMs = DEFAULT_TIMEOUT_MS }: MediaInput,
  { demuxer, inputArgs = [], args }: { demuxer: string; inputArgs?: string[]; args: string[] },
): Promise<string> {
  // Setting the demuxer disables probing, which could select a playlist demuxer that opens other files or URLs.
  const sourceArgs = ['-protocol_whitelist', 'file', '-format_whitelist', demuxer, '-f', demuxer, '-i', `file:${file}`];
  const result = await sandbox.spawn(
    { command, args: ['-v', 'error', ...inputArgs, ...sourceArgs, ...args], cwd: outputDir, inputs: [file], signal },
    { stdin: 'ignore', reject: false, timeout: timeoutMs, maxBuffer: METADATA_LIMIT_BYTES },
  );
  signal?.throwIfAborted();
  if (result.timedOut) {
    throw new FirmstackError('media_timed_out', `${command} timed out after ${timeoutMs / 1000} s.`);
  }
  if (result.isMaxBuffer) {
    const message = `${command} exceeded the output limit of ${formatSize(METADATA_LIMIT_BYTES)} for this file.`;
    throw new FirmstackError('media_metadata_too_large', message);
  }
  const stderrSummary = toStorableText(result.stderr.slice(-500).split('\n').slice(-3).join('; '))
    .replaceAll(`file:${file}: `, '')
    .replaceAll(/ @ 0x[0-9a-f]+/g, '');
  // Under bubblewrap, SIGKILL is reported as exit code 137.
  const wasKilled = result.signal === 'SIGKILL' || result.exitCode === 137;
  const hasFailedToStart =
    result.failed && (LAUNCH_ERROR_PATTERN.test(result.stderr) || !(result.exitCode || result.signal));
  if (wasKilled || hasFailedToStart || RESOURCE_ERROR_PATTERN.test(result.stderr)) {
    const cause = stderrSummary || (wasKilled ? 'it was killed' : result.shortMessage);
    const message = `${command} could not run on this host (${cause}). Check that it is installed and has memory and disk space, then retry.`;
    throw new FirmstackError('media_tool_failed', message, { kind: 'retryable' });
  }
  if (result.failed) throw createUndecodableError(stderrSummary || `${command} failed`);
  return result.stdout;
}
