import { readFileSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { parse } from 'yaml';
import { type Settings, settingsSchema } from './schema.ts';

type DirectorySetting = 'data_dir' | 'spool_dir' | 'failed_dir' | 'archive_dir' | 'scratch_dir';

/** The settings, with defaults applied and every path absolute. */
export type Config = Settings &
  Record<DirectorySetting, string> & {
    preparation_workers: number;
    analysis_workers: number;
    /** The maximum number of slots that the governor may give the preparation lane. */
    preparation_max_slots: number;
    /** The maximum number of slots that the governor may give the analysis lane. */
    analysis_max_slots: number;
    /** The file that the settings were read from. */
    config_file: string | undefined;
  };

type Environment = Record<string, string | undefined>;

const toEnvironmentName = (setting: string) => `FS_${setting.toUpperCase()}`;

/** Reads the YAML or JSON file at `FS_CONFIG`, and then the environment variables, which take precedence. */
export function loadConfig(env: Environment = process.env): Config {
  const file = env.FS_CONFIG ? toAbsolutePath(env.FS_CONFIG) : undefined;
  const parsed = settingsSchema.safeParse({ ...(file && readConfigFile(file)), ...readEnvironment(env) });
  if (!parsed.success) {
    const problems = parsed.error.issues.map((issue) =>
      issue.code === 'unrecognized_keys'
        ? `${issue.keys.map((key) => [...issue.path, key].join('.')).join(', ')}: no such setting`
        : `${issue.path.join('.')}: ${issue.message}`,
    );
    throw new FirmstackError('bad_setting', `Bad setting. ${problems.join('; ')}.`);
  }
  const settings = parsed.data;
  const dataDir = toAbsolutePath(settings.data_dir);
  const resolveDirectory = (configuredPath: string | undefined, name: string) =>
    toAbsolutePath(configuredPath ?? join(dataDir, name));
  const defaultMaxSlots = Math.min(8, availableParallelism());
  return {
    ...settings,
    preparation_workers: settings.preparation_workers ?? 1,
    preparation_max_slots: settings.preparation_workers ?? defaultMaxSlots,
    analysis_workers: settings.analysis_workers ?? 2,
    analysis_max_slots: settings.analysis_workers ?? Math.max(2, defaultMaxSlots),
    config_file: file,
    data_dir: dataDir,
    spool_dir: resolveDirectory(settings.spool_dir, 'spool'),
    failed_dir: resolveDirectory(settings.failed_dir, 'failed'),
    archive_dir: resolveDirectory(settings.archive_dir, 'archive'),
    scratch_dir: resolveDirectory(settings.scratch_dir, 'scratch'),
    done_dir: settings.done_dir && toAbsolutePath(settings.done_dir),
    checkpoint_dir: settings.checkpoint_dir && toAbsolutePath(settings.checkpoint_dir),
    luks_key_files: settings.luks_key_files.map(toAbsolutePath),
    sandbox_readable: settings.sandbox_readable.map(toAbsolutePath),
    tools: Object.fromEntries(
      Object.entries(settings.tools).map(([name, tool]) => [
        name,
        { ...tool, readable: tool.readable.map(toAbsolutePath) },
      ]),
    ),
  };
}

const toAbsolutePath = (path: string) => resolve(path.replace(/^~(?=\/|$)/, homedir()));

function readConfigFile(file: string): object {
  const values = parseYaml(`The configuration file ${file}`, () => readFileSync(file, 'utf8')) ?? {};
  if (typeof values !== 'object' || Array.isArray(values)) {
    throw new FirmstackError('bad_setting', `The configuration file ${file} must contain "setting: value" lines.`);
  }
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
}

function readEnvironment(env: Environment): object {
  const values: Record<string, unknown> = env.FS_WORKERS ? { preparation_workers: env.FS_WORKERS } : {};
  for (const setting of Object.keys(settingsSchema.shape)) {
    const value = env[toEnvironmentName(setting)];
    if (value) values[setting] = setting === 'tools' ? parseYaml('FS_TOOLS', () => value) : value;
  }
  return values;
}

function parseYaml(sourceLabel: string, readText: () => string): unknown {
  try {
    return parse(readText());
  } catch (cause) {
    // Keep only the first line of the message. The rest quotes the input, which may contain a secret.
    const [reason] = getErrorMessage(cause).split(/:?\n/);
    throw new FirmstackError('bad_setting', `${sourceLabel} cannot be read: ${reason}.`, { cause });
  }
}
