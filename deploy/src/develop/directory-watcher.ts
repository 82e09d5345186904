import { type FSWatcher, globSync, watch } from 'node:fs';
import { join, relative } from 'node:path';
import { getErrorMessage } from '@firmstack/model';
import { printStatus } from '../terminal.ts';

const DEBOUNCE_MS = 200;

/** Hidden files and backups, which editors write before the user saves. */
const TEMPORARY_FILE_PATTERN = /^[.#]|~$/;

/**
 * Calls `onChange` with a path relative to `rootDir` after each burst of changes in the directory trees that match
 * `dirGlobs`. Calls never overlap, and disposal waits for the running one.
 *
 * Each directory has its own inotify watch, which still reports a file after an editor has replaced it by renaming.
 */
export function watchDirectories(
  rootDir: string,
  dirGlobs: string[],
  onChange: (changedPath: string) => Promise<void>,
): AsyncDisposable {
  let watchers: FSWatcher[] = [];
  let debounceTimer: NodeJS.Timeout | undefined;
  let changeHandlerChain = Promise.resolve();
  let isDisposed = false;

  const closeWatchers = () => {
    for (const watcher of watchers) watcher.close();
  };

  const handleChange = async (changedPath: string) => {
    if (isDisposed) return;
    // The change may have added or removed a directory.
    closeWatchers();
    openWatchers();
    await onChange(changedPath);
  };

  const debounceChange = (changedPath: string) => {
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(() => {
      changeHandlerChain = changeHandlerChain
        .then(() => handleChange(changedPath))
        .catch((error) => printStatus(getErrorMessage(error)));
    }, DEBOUNCE_MS);
  };

  const openWatchers = () => {
    const recursiveGlobs = dirGlobs.map((glob) => `${glob}/**`);
    watchers = globSync(recursiveGlobs, { cwd: rootDir, withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((dir) =>
        watch(dir, (_event, name) => {
          if (name && !TEMPORARY_FILE_PATTERN.test(name)) debounceChange(relative(rootDir, join(dir, name)));
        }),
      );
  };

  openWatchers();
  return {
    async [Symbol.asyncDispose]() {
      isDisposed = true;
      closeWatchers();
      clearTimeout(debounceTimer);
      await changeHandlerChain;
    },
  };
}
