// The entry point of the comparison process, which runs one task at a time.

import { connectToParent } from '@firmstack/runtime/rpc';
import { getComparison } from '../comparisons.ts';
import { compareTrees } from './files.ts';
import { compareInventories, indexNextInventorySignatures } from './functions.ts';
import { CONSUMER_METHODS, type ComparisonTaskRequest, PROCESS_METHODS } from './protocol.ts';
import { type ComparisonContext, openStores } from './stores.ts';

async function runTask({ kind, subject, claim, settings }: ComparisonTaskRequest): Promise<void> {
  const context: ComparisonContext = {
    ...(await openStores(settings)),
    settings,
    claim,
    reportProgress: (progress) => void connection.notify('reportProgress', progress),
  };
  if (kind === 'signature_sync') return indexNextInventorySignatures(context);
  const comparison = await getComparison(context.db, subject);
  return comparison.sides
    ? compareTrees(context, comparison.id, comparison.sides)
    : compareInventories(context, comparison);
}

const connection = connectToParent({
  local: PROCESS_METHODS,
  handlers: { runTask },
  remote: CONSUMER_METHODS,
});

// Ctrl-C reaches the whole process group, but the consumer decides how long a task may continue.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
