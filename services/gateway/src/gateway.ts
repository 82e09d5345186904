import type { Archive } from '@firmstack/archive';
import type { Intake, Spool, UnfinishedUploads } from '@firmstack/domain/imports/intake';
import type { Service } from '@firmstack/queue';
import type { AccessControl } from './http/access.ts';

/** The dependencies of the route handlers. */
export interface Gateway extends Service {
  access: AccessControl;
  archive: Archive;
  spool: Spool;
  intake: Intake;
  unfinishedUploads: UnfinishedUploads;
}
