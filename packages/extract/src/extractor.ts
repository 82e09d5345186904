import { mkdirSync, realpathSync } from 'node:fs';
import { FirmstackError } from '@firmstack/model';
import type { Sandbox } from '@firmstack/runtime/sandbox';
import { ParserProcess } from './child/parser-process.ts';
import type { ExtractionResult, ExtractRequest } from './extraction.ts';

interface ExtractorOptions {
  sandbox: Sandbox;
  /** The slot's scratch directory, which contains every `scratchDir`. It must not be deleted or replaced while in use. */
  dir: string;
  /** The directories that contain uploads. */
  uploadDirs: string[];
}

/** Extracts one upload at a time for a task slot, in a sandboxed parser process that is reused between tasks. */
export class Extractor {
  readonly #options: ExtractorOptions;
  #parser: ParserProcess | undefined;
  #isBusy = false;

  constructor(options: ExtractorOptions) {
    this.#options = options;
  }

  /** Starts the parser process before the first task needs it. */
  async startParser(): Promise<void> {
    await this.#ensureParser().ready;
  }

  async close(): Promise<void> {
    await this.#parser?.kill();
  }

  /** If `signal` aborts, rejects with its reason after the parser process and its tools have exited. */
  async extract({ signal, ...request }: ExtractRequest & { signal?: AbortSignal }): Promise<ExtractionResult> {
    signal?.throwIfAborted();
    if (this.#isBusy) throw new FirmstackError('internal', 'This extractor is already running an extraction.');
    const parser = this.#ensureParser();
    const handleAbort = () => void parser.kill();
    this.#isBusy = true;
    signal?.addEventListener('abort', handleAbort);
    try {
      await parser.ready;
      return await parser.extract(request);
    } catch (error) {
      await parser.kill();
      signal?.throwIfAborted();
      throw error;
    } finally {
      this.#isBusy = false;
      signal?.removeEventListener('abort', handleAbort);
    }
  }

  #ensureParser(): ParserProcess {
    if (this.#parser?.isAlive) return this.#parser;
    const { sandbox, dir, uploadDirs } = this.#options;
    mkdirSync(dir, { recursive: true });
    this.#parser = new ParserProcess(sandbox, realpathSync(dir), uploadDirs);
    return this.#parser;
  }
}
