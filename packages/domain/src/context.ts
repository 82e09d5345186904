import { type Archive, type ArchiveWriter, openArchive } from '@firmstack/archive';
import { getSandboxOptions } from '@firmstack/config';
import type { Database } from '@firmstack/database';
import type { Service, Task } from '@firmstack/queue';
import { Sandbox } from '@firmstack/runtime/sandbox';

/** The two persistent stores: the archive for contents, and Postgres for the catalog. */
export interface Stores {
  archive: Archive;
  db: Database;
}

/** The dependencies of the task handlers in the preparation and analysis consumers. */
export interface ConsumerContext extends Service {
  archive: Archive;
  sandbox: Sandbox;
}

export async function createConsumerContext(service: Service): Promise<ConsumerContext> {
  const { config, db, log } = service;
  const archive = await openArchive(db, config);
  const sandbox = await Sandbox.create(getSandboxOptions(config));
  if (sandbox.kind === 'none') log.warn('sandbox is "none", so tools can access all that this process can');
  return { ...service, archive, sandbox };
}

/** Runs `callback` with a writer that reports the task's progress, then aborts any uncommitted writes. */
export async function withArchiveWriter<T>(
  archive: Archive,
  task: Task,
  callback: (writer: ArchiveWriter) => Promise<T>,
) {
  const writer = archive.createWriter({ signal: task.signal, onProgress: task.reportProgress });
  try {
    return await callback(writer);
  } finally {
    await writer.abort();
  }
}
