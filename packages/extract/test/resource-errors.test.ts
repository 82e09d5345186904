import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MiB } from '@firmstack/model';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCommand } from '../../../test/support/images.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

// A host resource error must reject the extraction. It must not be reported as damage in the input.

test('rejects with scratch_exceeded if scratch usage exceeds limitBytes', async () => {
  const expectedError = { code: 'scratch_exceeded', message: expect.stringContaining('workspace_bytes') };
  await expect(extractInput(gzipSync(generateRandomBytes(2 * MiB, 1)), { limitBytes: MiB })).rejects.toMatchObject(
    expectedError,
  );
});

test('rejects with ENOSPC if the scratch disk is full', async () => {
  const scratchDir = await createTree({});
  runCommand('ln', ['-s', '/dev/full', join(scratchDir, 'data')]);
  await expect(extractInput(gzipSync(generateRandomBytes(MiB, 1)), { scratchDir })).rejects.toMatchObject({
    code: 'ENOSPC',
  });
});

test('rejects with tool_missing if a tool is not in PATH, and with tool_failed if it is killed', async () => {
  const input = runCommand('compress', ['-c', '-f'], { input: 'text' });
  const toolDir = await createTree({ gzip: '#!/bin/sh\nkill -KILL $$\n' });
  runCommand('chmod', ['+x', join(toolDir, 'gzip')]);
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('PATH', await createTree({}));
  await expect(extractInput(input)).rejects.toMatchObject({ code: 'tool_missing' });
  vi.stubEnv('PATH', toolDir);
  await expect(extractInput(input)).rejects.toMatchObject({ code: 'tool_failed', kind: 'retryable' });
});
