import { KiB } from '@firmstack/model';
import { Piscina } from 'piscina';
import { computeCodeDiff, computeTextDiff } from './diff-worker.ts';

const DIFF_FUNCTIONS = { text: computeTextDiff, code: computeCodeDiff };
type DiffFunctions = typeof DIFF_FUNCTIONS;

const MAX_INLINE_LENGTH = 128 * KiB;
const INLINE_TIMEOUT_MS = 20;

/** All requests share one thread. It exits when idle, which releases its memory. */
const pool = new Piscina({ filename: import.meta.resolve('./diff-worker.ts'), minThreads: 0, maxThreads: 1 });

/** Most diffs take a millisecond and run inline. A large or slow one runs in a thread, so it delays no other request. */
export async function computeDiff<Kind extends keyof DiffFunctions>(
  kind: Kind,
  input: Parameters<DiffFunctions[Kind]>[0],
  inputLength: number,
): Promise<ReturnType<DiffFunctions[Kind]>> {
  const diffFunction = DIFF_FUNCTIONS[kind];
  const diff = inputLength <= MAX_INLINE_LENGTH && diffFunction(input as never, { timeoutMs: INLINE_TIMEOUT_MS });
  if (diff && !diff.coarse) return diff as ReturnType<DiffFunctions[Kind]>;
  return pool.run(input, { name: diffFunction.name });
}
