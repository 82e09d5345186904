import { lstatSync, realpathSync } from 'node:fs';
import type { Content } from '@firmstack/model';
import { RpcProtocolError } from '@firmstack/runtime/rpc';
import { isWithin } from '@firmstack/runtime/sandbox';

/** Prevents the parser from making its unconfined parent read a file that is not part of the request. */
export class ExtentValidator {
  readonly #scratchDir: string;
  readonly #validFiles: Set<string>;

  /** Both paths must be real paths. */
  constructor(originalFile: string, scratchDir: string) {
    this.#scratchDir = scratchDir;
    this.#validFiles = new Set([originalFile]);
  }

  /** Throws unless every extent is in the original or in a scratch file. Each distinct file is checked once. */
  validateContents(contents: Content[]): void {
    for (const { extents } of contents) {
      for (const { file } of extents) {
        if (this.#validFiles.has(file)) continue;
        if (!this.#isScratchFile(file)) {
          const quotedPath = JSON.stringify(file.slice(0, 200));
          throw new RpcProtocolError(`The extent file ${quotedPath} is neither the original nor a scratch file.`);
        }
        this.#validFiles.add(file);
      }
    }
  }

  #isScratchFile(file: string): boolean {
    try {
      // A path with `..` or a symbolic link differs from its real path.
      if (!isWithin(this.#scratchDir, file) || realpathSync.native(file) !== file) return false;
      const stats = lstatSync(file);
      // A second hard link could be outside the directory.
      return stats.isFile() && stats.nlink === 1;
    } catch {
      return false;
    }
  }
}
