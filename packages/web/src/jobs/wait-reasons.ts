import type { Resource } from '@firmstack/model/tasks';
import { formatEnumLabel } from '../format.ts';

/** Display text per resource: `waitText` follows "Waiting for", and `limitText` explains a lane's slot limit. */
const RESOURCE_TEXTS: Record<Resource, { waitText: string; limitText: string }> = {
  cpu: { waitText: 'a free processor core', limitText: 'Limited by CPU: no core is free for another slot' },
  memory: { waitText: 'free memory', limitText: 'Limited by memory: too little is free for another task' },
  scratch: { waitText: 'scratch space', limitText: 'Limited by scratch space: too little is free for another task' },
  archive: {
    waitText: "space on the archive's disk",
    limitText: "Limited by disk space: the archive's disk is nearly full",
  },
  io: { waitText: 'disk I/O capacity', limitText: 'Limited by disk speed: running tasks already wait for the disk' },
  workers: { waitText: 'a free slot', limitText: 'Limited by the number of workers: every slot is in use' },
};

const WAIT_TEXTS = new Map([
  ...Object.entries(RESOURCE_TEXTS).map(([resource, { waitText }]) => [resource, waitText] as const),
  ...Object.entries({
    slot: 'a free slot',
    consumer: 'a consumer: none is running',
    broker: 'the broker to deliver it',
    retry: 'its next attempt',
    disk_space: 'disk space',
    maintenance: 'maintenance to end',
    processing_enabled: 'processing_enabled to be switched on',
    writer: 'write access to the archive',
  }),
]);

export const formatLaneLimit = (resource: Resource) => RESOURCE_TEXTS[resource].limitText;

/** Formats a queued task's `waiting_for` value or a result of `parseWaitReason`. */
export const formatWaitReason = (reason: string | null) =>
  `Waiting for ${WAIT_TEXTS.get(reason ?? 'slot') ?? formatEnumLabel(reason ?? '')}`;

/** Returns the reason in a running task's `waiting_for_<reason>` phase, or undefined for any other phase. */
export const parseWaitReason = (phase: string) => /^waiting_for_(.+)/.exec(phase)?.[1];
