import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';

/** The kernel's limits on the `#!` line and on interpreters that are scripts themselves. */
const SHEBANG_BYTES = 256;
const MAX_INTERPRETER_DEPTH = 4;

/** The entries of `<prefix>` that a program in `<prefix>/bin` loads, as in a Python or conda environment. */
const PREFIX_ENTRIES = ['lib', 'lib64', 'libexec', 'pyvenv.cfg'];

/** Returns the paths that running `command` needs: its file, its interpreters, and the libraries of their prefixes. */
export function listProgramPaths(command: string, depth = 0): string[] {
  const file = findExecutable(command);
  if (file === undefined || depth > MAX_INTERPRETER_DEPTH) return [];
  const libraryPaths = [file, realpathSync.native(file)].flatMap(listPrefixPaths);
  return [file, ...libraryPaths, ...readInterpreters(file).flatMap((name) => listProgramPaths(name, depth + 1))];
}

function findExecutable(command: string): string | undefined {
  const searchDirs = (process.env.PATH ?? '').split(delimiter);
  const candidates = command.includes('/') ? [command] : searchDirs.map((directory) => join(directory, command));
  return candidates.filter(isAbsolute).find(isExecutableFile);
}

function isExecutableFile(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    // PATH may list a directory that is missing or that this user cannot search.
    return false;
  }
}

function listPrefixPaths(file: string): string[] {
  const prefix = dirname(dirname(file));
  if (basename(dirname(file)) !== 'bin' || prefix === homedir()) return [];
  return PREFIX_ENTRIES.map((name) => join(prefix, name));
}

/** Returns the interpreter of a script, followed by the program that it starts if that interpreter is `env`. */
function readInterpreters(file: string): string[] {
  const header = Buffer.alloc(SHEBANG_BYTES);
  const fd = openSync(file, 'r');
  try {
    readSync(fd, header);
  } finally {
    closeSync(fd);
  }
  const [interpreter, ...args] = /^#![ \t]*([^\n\0]+)/.exec(header.toString())?.[1]?.trim().split(/\s+/) ?? [];
  if (interpreter === undefined) return [];
  const program = basename(interpreter) === 'env' ? args.find((arg) => !/^-|=/.test(arg)) : undefined;
  return program === undefined ? [interpreter] : [interpreter, program];
}
