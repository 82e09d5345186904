import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { getErrorMessage } from '@firmstack/model/errors';
import { printWarning } from './terminal.ts';

/** Persists the tus URL of one upload across runs, in a state file whose name is the hash of `uploadKey`. */
export class UploadUrlStore {
  readonly #statePath: string;

  constructor(uploadKey: unknown) {
    const stateDir = process.env.XDG_STATE_HOME || join(homedir(), '.local/state');
    const keyHash = createHash('sha256').update(JSON.stringify(uploadKey)).digest('hex');
    this.#statePath = join(stateDir, 'firmstack/uploads', keyHash);
  }

  readUrl(): string | null {
    try {
      return readFileSync(this.#statePath, 'utf8') || null;
    } catch {
      return null;
    }
  }

  writeUrl(url: string): void {
    try {
      mkdirSync(dirname(this.#statePath), { recursive: true, mode: 0o700 });
      writeFileSync(this.#statePath, url);
    } catch (error) {
      printWarning(
        `Failed to save the upload URL (${getErrorMessage(error)}), so a later run cannot resume this upload. Set XDG_STATE_HOME to a writable directory.`,
      );
    }
  }
}
