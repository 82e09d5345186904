import type { GatewayTaskKind, Progress } from '@firmstack/model';
import { Lease } from './lease.ts';
import { deleteGatewayTask, insertGatewayTask } from './queries/gateway-tasks.ts';
import type { Service } from './service.ts';

/**
 * Runs `operation` in this process as a leased task, whose progress every gateway can read. Losing the lease ends the
 * progress reports but not `operation`, which no other process takes over.
 */
export async function runGatewayTask<T>(
  service: Service,
  kind: GatewayTaskKind,
  operation: (reportProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const claim = await insertGatewayTask(service.db, kind, service.config.lease_duration);
  const lease = new Lease(service, claim);
  try {
    return await operation((progress) => lease.reportProgress(progress));
  } finally {
    await lease.end();
    // If Postgres is down, the row is removed after its lease has expired.
    await deleteGatewayTask(service.db, claim).catch(() => {});
  }
}
