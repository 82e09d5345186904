import type { FunctionSummary } from '@firmstack/api';

/** Returns true if the function's name, original name or address contains `filterText`, ignoring case. */
export const matchesFunctionFilter = ({ name, original_name, address }: FunctionSummary, filterText: string) =>
  `${name} ${original_name} 0x${address}`.toLowerCase().includes(filterText.toLowerCase().replace(/^0x/, ''));
