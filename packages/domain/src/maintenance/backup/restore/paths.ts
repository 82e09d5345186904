import { join } from 'node:path';
import type { Config } from '@firmstack/config';

/** Returns the directory that contains the manifest and the catalog batches while `restore` is copying files. */
export const getPartialDirectory = ({ data_dir }: Config) => join(data_dir, 'restore.partial');

/** Returns the path that the partial directory is renamed to when copying ends. A gateway loads and removes it. */
export const getPendingDirectory = ({ data_dir }: Config) => join(data_dir, 'restore');
