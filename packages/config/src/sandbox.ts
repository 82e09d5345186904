import type { Config } from './load.ts';

/** Returns the options for `Sandbox.create`. Every path with stored data or credentials is hidden. */
export function getSandboxOptions(config: Config) {
  const { data_dir, spool_dir, failed_dir, done_dir, archive_dir, scratch_dir, checkpoint_dir } = config;
  const dataDirs = [data_dir, spool_dir, failed_dir, done_dir, archive_dir, scratch_dir, checkpoint_dir];
  const hidden = [...dataDirs, config.config_file, ...config.luks_key_files].filter((path) => path !== undefined);
  return { kind: config.sandbox, readable: config.sandbox_readable, hidden };
}
