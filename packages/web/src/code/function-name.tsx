import type { FunctionSummary } from '@firmstack/api';
import { escapeControlCharacters } from '@firmstack/model/text';

/** A function's display name. A name inferred from a match in another release is shown in italics. */
export function FunctionName({ summary: { name, name_source } }: { summary: FunctionSummary }) {
  return (
    <span
      className="mono truncate"
      data-name-source={name_source}
      title={name_source === 'inferred' ? `${name} (inferred)` : name}
    >
      {escapeControlCharacters(name)}
    </span>
  );
}
