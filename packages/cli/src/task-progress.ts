import type { GatewayTaskKind, GatewayTaskProgress } from '@firmstack/model/tasks';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Connection } from './connection.ts';

/**
 * Calls `onProgress` for the `progress` events of the gateway tasks of `taskKinds`, until the returned subscription is
 * disposed. Progress is optional, so a failure of the event stream ends the subscription without an error.
 */
export function subscribeToTaskProgress(
  connection: Connection,
  taskKinds: GatewayTaskKind[],
  onProgress: (progress: GatewayTaskProgress) => void,
): Disposable {
  const controller = new AbortController();
  const { signal } = controller;

  async function readEvents(): Promise<void> {
    const { body } = await connection.fetch('getEvents', {}, { signal });
    if (!body) return;
    // A request does not return its task's id. If tasks of one kind run concurrently, only the first one to report is
    // followed, so that their counters do not alternate.
    const taskIdByKind = new Map<GatewayTaskKind, string>();
    const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    for await (const { event, data } of events) {
      if (signal.aborted) return;
      if (event !== 'progress') continue;
      const progress: GatewayTaskProgress = JSON.parse(data);
      if (!taskKinds.includes(progress.kind)) continue;
      if (!taskIdByKind.has(progress.kind)) taskIdByKind.set(progress.kind, progress.id);
      if (taskIdByKind.get(progress.kind) === progress.id) onProgress(progress);
    }
  }

  readEvents().catch(() => {});
  return { [Symbol.dispose]: () => controller.abort() };
}
