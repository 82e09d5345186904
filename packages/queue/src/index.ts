export { MAX_FAILURES } from './attempt.ts';
export { checkBroker } from './broker-check.ts';
export { runGatewayTask } from './gateway-task.ts';
export type { ResourceEstimate } from './governor/governor.ts';
export { consumeLane } from './lane.ts';
export { withMaintenanceLease } from './maintenance.ts';
export { releaseQueueCapacity, reserveQueueCapacity } from './queries/capacity.ts';
export {
  assertOwner,
  type Claim,
  type ClaimedTask,
  cancelTasks,
  createNotOwnerError,
  finishTask,
} from './queries/claims.ts';
export { enqueueTasks } from './queries/dispatch.ts';
export { findGatewayTaskProgress } from './queries/gateway-tasks.ts';
export { measureLanes } from './queries/occupancy.ts';
export { listLiveServices } from './queries/services.ts';
export { type Service, withServerConnections } from './service.ts';
export { ServiceRegistration } from './service-registration.ts';
export type { Task, TaskControl, TaskHandler } from './task.ts';
