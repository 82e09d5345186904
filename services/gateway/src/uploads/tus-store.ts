import type { Readable } from 'node:stream';
import { uploadOptionsSchema } from '@firmstack/api';
import {
  appendToResumableUpload,
  assertUploadSize,
  createResumableUpload,
  getResumableUploadStatus,
} from '@firmstack/domain/imports/intake';
import { DataStore, Upload } from '@tus/server';
import type { Gateway } from '../gateway.ts';
import { parseInput } from '../http/mount.ts';
import { toImportOptions } from './options.ts';

/** Maps the tus server's storage calls to resumable uploads. */
export class TusStore extends DataStore {
  override extensions = ['creation', 'creation-with-upload', 'termination'];
  readonly #gateway: Gateway;

  constructor(gateway: Gateway) {
    super();
    this.#gateway = gateway;
  }

  override async create(upload: Upload): Promise<Upload> {
    const { id, size = 0, metadata = {} } = upload;
    assertUploadSize(this.#gateway.config, size);
    const fields = Object.fromEntries(Object.entries(metadata).filter(([, value]) => value));
    const options = toImportOptions(parseInput(uploadOptionsSchema, fields));
    const name = fields.filename ?? fields.name ?? 'upload';
    await createResumableUpload(this.#gateway, { id, name, size, options, metadata });
    return upload;
  }

  override async getUpload(id: string): Promise<Upload> {
    return new Upload({ id, ...(await getResumableUploadStatus(this.#gateway, id)) });
  }

  override write(bodyStream: Readable, id: string, offset: number): Promise<number> {
    return appendToResumableUpload(this.#gateway, id, offset, bodyStream);
  }

  override remove(id: string): Promise<void> {
    return this.#gateway.unfinishedUploads.remove(id);
  }
}
