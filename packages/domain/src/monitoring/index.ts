export { getActivity } from './activity.ts';
export { listAttempts } from './attempts.ts';
export { measureDeployment } from './metrics.ts';
export { assertReady } from './readiness.ts';
export { TASK_LOG_FIELDS } from './task-log-fields.ts';
