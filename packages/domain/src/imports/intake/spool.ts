import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rmdir, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '@firmstack/config';
import { ignoreMissingFile, moveFile, syncPath } from '@firmstack/runtime/files';
import type { Submission } from '../submissions.ts';

const SUBMISSION_FILE = 'submission.json';
const REQUEST_ID_PATTERN = /^[0-9a-f-]{36}$/;
const MAX_SANITIZED_NAME_LENGTH = 100;

type SpoolConfig = Pick<Config, 'spool_dir' | 'failed_dir' | 'done_dir'>;

/** The columns of an import that determine the path of its upload. */
interface SpooledUpload {
  id: string;
  name: string;
  request_id: string;
}

/** Returns `<uuid>-<sanitized name>`. The name only informs the operator, and has no shell or path metacharacters. */
export function getSpoolFileName({ id, name }: { id: string; name: string }): string {
  const baseName = name.split(/[\\/]/).at(-1) ?? '';
  const sanitizedName = baseName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+|\.{2,}/g, '_');
  return `${id}-${sanitizedName.slice(-MAX_SANITIZED_NAME_LENGTH) || 'upload'}`;
}

/**
 * The uploads that are not in the archive yet. Each request has a directory, created atomically by a rename, with its
 * files and the submission from which their imports are inserted.
 */
export class Spool {
  readonly #dir: string;
  readonly #failedDir: string;
  readonly #doneDir: string | undefined;
  /** The directory for the requests that gateways are still receiving. */
  readonly incomingDir: string;
  /** The directory for incomplete resumable uploads, which persist across gateway restarts. */
  readonly unfinishedUploadsDir: string;

  private constructor(config: SpoolConfig) {
    this.#dir = config.spool_dir;
    this.#failedDir = config.failed_dir;
    this.#doneDir = config.done_dir;
    this.incomingDir = join(config.spool_dir, '.incoming');
    this.unfinishedUploadsDir = join(config.spool_dir, '.unfinished');
  }

  static async open(config: SpoolConfig): Promise<Spool> {
    for (const dir of [config.spool_dir, config.failed_dir, config.done_dir]) {
      if (dir) await mkdir(dir, { recursive: true, mode: 0o700 });
    }
    return new Spool(config);
  }

  /** Moves `requestDir`, whose files must be synced, into the spool. When this resolves, the request is durable. */
  async commitRequest(requestDir: string, submission: Submission): Promise<void> {
    await writeFile(join(requestDir, SUBMISSION_FILE), JSON.stringify(submission), { flush: true });
    await syncPath(requestDir);
    await rename(requestDir, join(this.#dir, submission.requestId));
    await syncPath(this.#dir);
  }

  async findSubmission(requestId: string): Promise<Submission | undefined> {
    const text = await readFile(join(this.#dir, requestId, SUBMISSION_FILE), 'utf8').catch(ignoreMissingFile);
    return text ? JSON.parse(text) : undefined;
  }

  /** Yields each request in the spool with its remaining uploads, and removes the requests that have none. */
  async *listSubmissions(): AsyncGenerator<Submission> {
    for (const requestId of await readdir(this.#dir)) {
      if (!REQUEST_ID_PATTERN.test(requestId)) continue;
      const dir = join(this.#dir, requestId);
      const submission = await this.findSubmission(requestId);
      const uploads = submission?.uploads.filter((upload) => existsSync(join(dir, getSpoolFileName(upload)))) ?? [];
      if (submission && uploads.length > 0) yield { ...submission, uploads };
      else await this.#removeRequestIfEmpty(requestId);
    }
  }

  /** Returns the upload's path in `spool_dir` or `failed_dir`, or undefined if it is in neither. */
  findFile(upload: SpooledUpload): string | undefined {
    return this.#getCandidatePaths(upload).find((file) => existsSync(file));
  }

  /** Deletes the upload, or moves it to `done_dir` if that is set. Its copy in the archive must have been verified. */
  async removeRetainedUpload(upload: SpooledUpload): Promise<void> {
    const file = this.findFile(upload);
    if (file && this.#doneDir)
      await moveFile(file, join(this.#doneDir, getSpoolFileName(upload))).catch(ignoreMissingFile);
    await this.discard(upload);
  }

  /** Moves an upload that could not be archived to `failed_dir`, from where a retry reads it. */
  async moveToFailed(upload: SpooledUpload): Promise<void> {
    await moveFile(...this.#getCandidatePaths(upload)).catch(ignoreMissingFile);
    await this.#removeRequestIfEmpty(upload.request_id);
  }

  async discard(upload: SpooledUpload): Promise<void> {
    await Promise.all(this.#getCandidatePaths(upload).map((file) => unlink(file).catch(ignoreMissingFile)));
    await this.#removeRequestIfEmpty(upload.request_id);
  }

  #getCandidatePaths(upload: SpooledUpload): [spooled: string, failed: string] {
    return [
      join(this.#dir, upload.request_id, getSpoolFileName(upload)),
      join(this.#failedDir, getSpoolFileName(upload)),
    ];
  }

  async #removeRequestIfEmpty(requestId: string): Promise<void> {
    const dir = join(this.#dir, requestId);
    const names = await readdir(dir).catch(ignoreMissingFile);
    if (!names?.every((name) => name === SUBMISSION_FILE)) return;
    await unlink(join(dir, SUBMISSION_FILE)).catch(ignoreMissingFile);
    await rmdir(dir).catch(ignoreMissingFile);
  }
}
