import type { FunctionDetail, FunctionSummary, Program } from '@firmstack/api';
import type { getFunctionDetail, listPrograms } from '@firmstack/domain/analyses';
import type { NamedFunction } from '@firmstack/domain/annotations';

type ProgramRow = Awaited<ReturnType<typeof listPrograms>>['items'][number];

export function toProgramResponse(row: ProgramRow): Program {
  const { path, blake3, size, format, architecture, state, analysis_id, reused, function_count, gap_count, error } =
    row;
  const analysis = { analysis_id, reused, function_count, gap_count, analyzer_failures: row.analyzer_failures ?? [] };
  return { path, blake3, size, format, architecture, state, ...analysis, error };
}

export function toFunctionSummary({ analysis_id, inventory_id, ordinal, ...summary }: NamedFunction): FunctionSummary {
  return summary;
}

export function toFunctionDetail({
  named,
  record,
  callers,
  callees,
}: Awaited<ReturnType<typeof getFunctionDetail>>): FunctionDetail {
  const { signature, code, error = null, disassembly, strings } = record;
  return {
    ...toFunctionSummary(named),
    signature,
    code,
    error,
    disassembly,
    strings,
    callers: callers.map(toFunctionSummary),
    callees: callees.map(toFunctionSummary),
  };
}
