import { readFile } from 'node:fs/promises';
import type { Config } from '@firmstack/config';
import { FirmstackError, getErrorMessage } from '@firmstack/model';

export function readLuksKeys(config: Config): Promise<Buffer[]> {
  return Promise.all(config.luks_key_files.map((file) => readFile(file))).catch((cause) => {
    throw new FirmstackError('bad_setting', `Bad setting. luks_key_files: ${getErrorMessage(cause)}.`, { cause });
  });
}
