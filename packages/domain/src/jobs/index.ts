export { cancelJob, getJob, type JobRecord, listJobFiles, listJobs } from './jobs.ts';
export { retryJob, submitJob } from './submission.ts';
