import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import pMap from 'p-map';
import type { Storage, StorageDirectory, StoredFile } from './storage.ts';

const RANGE_NOT_SATISFIABLE = 416;

/** Parses `s3://bucket/prefix` or `http(s)://endpoint/bucket/prefix`. */
export function parseArchiveUrl(text: string): { endpoint: string | undefined; bucket: string; prefix: string } {
  const url = new URL(text);
  const pathSegments = url.pathname.split('/').filter(Boolean).map(decodeURIComponent);
  const endpoint = url.protocol === 's3:' ? undefined : url.origin;
  const bucket = endpoint ? pathSegments.shift() : url.hostname;
  if (!bucket || url.username || url.password) {
    const message =
      'archive_url must be s3://bucket/prefix or https://endpoint/bucket/prefix. Credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.';
    throw new FirmstackError('bad_setting', message);
  }
  return { endpoint, bucket, prefix: pathSegments.map((segment) => `${segment}/`).join('') };
}

export function openS3Storage(url: string): Storage {
  const { endpoint, bucket: Bucket, prefix } = parseArchiveUrl(url);
  const client = new S3Client({
    // The SDK requires a region, which most S3-compatible servers ignore.
    ...(endpoint && { endpoint, forcePathStyle: true, region: process.env.AWS_REGION ?? 'us-east-1' }),
    // Every write is read back and hashed, and some servers do not support the SDK's checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
  });

  function throwUnavailable(cause: unknown): never {
    const message = `The archive's bucket "${Bucket}" cannot be used: ${getErrorMessage(cause)}. Check archive_url, the credentials and the server.`;
    throw new FirmstackError('archive_unavailable', message, { kind: 'retryable', cause });
  }

  async function listFiles(directory: StorageDirectory): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    for await (const page of paginateListObjectsV2({ client }, { Bucket, Prefix: `${prefix}${directory}/` })) {
      for (const { Key = '', Size = 0 } of page.Contents ?? []) {
        files.push({ name: Key.slice(prefix.length), sizeBytes: Size });
      }
    }
    return files;
  }

  return {
    async put(name, Body) {
      await client.send(new PutObjectCommand({ Bucket, Key: prefix + name, Body })).catch(throwUnavailable);
    },

    async get(name, range) {
      const Range = range && `bytes=${range.offset}-${range.offset + range.target.length - 1}`;
      try {
        const { Body } = await client.send(new GetObjectCommand({ Bucket, Key: prefix + name, Range }));
        const bytes = Buffer.from((await Body?.transformToByteArray()) ?? []);
        return range ? range.target.subarray(0, bytes.copy(range.target)) : bytes;
      } catch (error) {
        if (error instanceof NoSuchKey) return undefined;
        const status = error instanceof S3ServiceException && error.$metadata.httpStatusCode;
        if (status === RANGE_NOT_SATISFIABLE) return Buffer.alloc(0);
        return throwUnavailable(error);
      }
    },

    list: (directory) => listFiles(directory).catch(throwUnavailable),

    async remove(names) {
      const deleteFile = (name: string) => client.send(new DeleteObjectCommand({ Bucket, Key: prefix + name }));
      await pMap(names, deleteFile, { concurrency: 16 }).catch(throwUnavailable);
    },

    // A put is one atomic request, so there are no temporary files.
    removeTemporaryFiles: async () => {},
  };
}
