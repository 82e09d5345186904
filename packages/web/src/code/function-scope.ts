import type { FunctionSummary } from '@firmstack/api';

/** The functions of an analysis, indexed by the identifiers that refer to them in decompiled C. */
export interface FunctionScope {
  analysisId: string;
  functionsByName: Map<string, FunctionSummary>;
}

/**
 * Indexes `functions` by original name and `callees` by original name without its namespace. A thunk has the same name
 * as its target, so a callee takes precedence over other `functions` of that name.
 */
export function createFunctionScope(
  analysisId: string,
  callees: FunctionSummary[],
  functions: FunctionSummary[] = [],
): FunctionScope {
  const functionsByName = new Map(functions.map((summary) => [summary.original_name, summary]));
  for (const callee of callees) functionsByName.set(callee.original_name.split('::').at(-1) ?? '', callee);
  return { analysisId, functionsByName };
}
