// `diff-pool.ts` calls these functions inline, and loads this module in its worker thread.
import { diffCode, diffText } from '@firmstack/compare';

type DiffCodeParameters = Required<Parameters<typeof diffCode>>;

export function computeTextDiff(
  input: { from: string; to: string; context: number },
  timeoutOptions: { timeoutMs?: number } = {},
) {
  return diffText(input.from, input.to, { context: input.context, ...timeoutOptions });
}

export function computeCodeDiff(
  input: { from: DiffCodeParameters[0]; to: DiffCodeParameters[1]; pair: DiffCodeParameters[2] },
  timeoutOptions: { timeoutMs?: number } = {},
) {
  return diffCode(input.from, input.to, input.pair, timeoutOptions);
}
