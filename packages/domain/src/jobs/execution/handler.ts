import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ToolSettings } from '@firmstack/config';
import { FirmstackError, MiB } from '@firmstack/model';
import type { ResourceEstimate, Task, TaskHandler } from '@firmstack/queue';
import { withDiskQuota } from '@firmstack/runtime/disk-quota';
import { type ConsumerContext, withArchiveWriter } from '../../context.ts';
import type { SavedJob } from '../../maintenance/rebuild/restoration.ts';
import { captureFiles } from '../../snapshots/capture.ts';
import { indexSnapshot } from '../../snapshots/indexing.ts';
import { completeJob, failJob, findJobOutput, getJob, type JobRecord } from '../jobs.ts';
import { computeToolProfile, runExternalTool } from './external-tool.ts';

/** A tool's resource use is unknown, so a job reserves the minimum. Its scratch quota is raised if it is exceeded. */
export const JOB_RESOURCE_ESTIMATE: ResourceEstimate = { memoryBytes: 128 * MiB, scratchBytes: 0, archiveBytes: 0 };

export function createJobHandler(consumer: ConsumerContext): TaskHandler {
  return {
    run: (task) => runJob(consumer, task),
    fail: (task, error) => failJob(consumer.db, task, task.subject, error),
  };
}

async function runJob(consumer: ConsumerContext, task: Task): Promise<void> {
  const { archive, config, db } = consumer;
  const job = await getJob(db, task.subject);
  const tool = config.tools[job.tool];
  if (!tool) throw new FirmstackError('unknown_tool', `This consumer has no tool "${job.tool}". Add it to its tools.`);
  const profile = await computeToolProfile(tool);
  const previousOutput = await findJobOutput(db, job.input, job.tool, profile);

  await withArchiveWriter(archive, task, async (writer) => {
    let output = previousOutput;
    if (output === undefined) {
      const { dir, paths } = await runTool(consumer, task, job, tool);
      const entries = await captureFiles(writer, dir, paths);
      output = await writer.addSnapshot(entries);
      // Indexing before the commit is safe, because no row references the snapshot until then.
      await indexSnapshot(db, output, entries);
    }
    const result = { profile, output, reused: previousOutput !== undefined };
    const { id, input, import_id, priority, automatic } = job;
    const record: SavedJob = { id, tool: job.tool, input, import_id, priority, automatic, ...result };
    const root = { kind: 'job' as const, id, blobs: [], snapshots: [output], record };
    await writer.commit(root, (trx) => completeJob(trx, task, id, result));
  });
}

async function runTool(consumer: ConsumerContext, task: Task, job: JobRecord, tool: ToolSettings) {
  const { scratchDir, scratchQuotaBytes, cpuCount } = task;
  const inputDir = join(scratchDir, 'input');
  const quota = {
    dir: inputDir,
    limitBytes: scratchQuotaBytes / 2,
    writerName: "The job's input",
    signal: task.signal,
  };
  await withDiskQuota(quota, (signal) => materializeInput(consumer, job.input, inputDir, { ...task, signal }));
  task.reportProgress({ phase: 'running', done: 0, total: null });
  const onLog = (tail: string) => {
    task.toolLog = tail;
  };
  const { sandbox } = consumer;
  return runExternalTool(tool, {
    sandbox,
    dir: scratchDir,
    inputDir,
    scratchQuotaBytes,
    cpuCount,
    signal: task.signal,
    onLog,
  });
}

/** Writes entries as JSON lines and contents by hash, so no name or link from an upload reaches the file system. */
async function materializeInput(
  { archive }: ConsumerContext,
  snapshot: string,
  dir: string,
  task: Task,
): Promise<void> {
  await mkdir(join(dir, 'blobs'), { recursive: true });
  const allEntries = await Array.fromAsync(archive.readSnapshot(snapshot));
  const entries = allEntries.filter(({ path }) => path !== '' || allEntries.length === 1);
  const lines = entries.map(({ linkTarget, ...entry }) => `${JSON.stringify({ ...entry, link_target: linkTarget })}\n`);
  await writeFile(join(dir, 'entries.ndjson'), lines.join(''));
  const hashes = [...new Set(entries.flatMap(({ blake3 }) => blake3 ?? []))];
  for (const [done, hash] of hashes.entries()) {
    task.reportProgress({ phase: 'materialising', done, total: hashes.length });
    await archive.materialize(hash, join(dir, 'blobs', hash), task.signal);
  }
}
