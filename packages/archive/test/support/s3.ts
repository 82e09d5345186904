import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';

/** Starts a private S3 server with one empty bucket. Every process that uses `url` needs `env`. */
export async function startS3() {
  const dir = await mkdtemp(join(tmpdir(), 'firmstack-s3-'));
  const server = spawn('/usr/bin/python3', [join(import.meta.dirname, 's3-server.py'), dir], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  const portOutput = await Promise.race([once(server.stdout, 'data'), exited.then(() => undefined)]);
  if (!portOutput) throw new Error('The S3 server did not start. It needs the Debian package python3-swift.');

  const endpoint = `http://127.0.0.1:${Number(portOutput)}`;
  const credentials = { accessKeyId: 'test:tester', secretAccessKey: 'secret' };
  const client = new S3Client({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
  await client.send(new CreateBucketCommand({ Bucket: 'firmstack' }));
  return {
    url: `${endpoint}/firmstack`,
    env: {
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_REGION: 'us-east-1',
      AWS_EC2_METADATA_DISABLED: 'true',
    },
    async stop() {
      server.kill();
      await exited;
      await rm(dir, { recursive: true, force: true });
    },
  };
}
