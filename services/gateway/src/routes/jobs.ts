import type { jobRoutes } from '@firmstack/api';
import { mapPage } from '@firmstack/database';
import { cancelJob, getJob, listJobFiles, listJobs, retryJob, submitJob } from '@firmstack/domain/jobs';
import { listAttempts } from '@firmstack/domain/monitoring';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';
import { toAttemptPage } from '../response-mappers/attempts.ts';
import { toListedEntry } from '../response-mappers/entries.ts';
import { toJobResponse } from '../response-mappers/jobs.ts';

export function createJobHandlers(gateway: Gateway): Handlers<typeof jobRoutes> {
  const { db } = gateway;
  const getJobResponse = async (id: string) => toJobResponse(await getJob(db, id));

  return {
    submitJob: async (input) => getJobResponse(await submitJob(gateway, input)),
    listJobs: async (filter) => mapPage(await listJobs(db, filter), toJobResponse),
    getJob: ({ id }) => getJobResponse(id),
    listJobFiles: async ({ id, ...filter }) => mapPage(await listJobFiles(db, id, filter), toListedEntry),
    listJobAttempts: async ({ id, limit }) => toAttemptPage(await listAttempts(db, (await getJob(db, id)).id, limit)),
    cancelJob: ({ id }) => cancelJob(db, id).then(() => getJobResponse(id)),
    retryJob: ({ id }) => retryJob(gateway, id).then(() => getJobResponse(id)),
  };
}
