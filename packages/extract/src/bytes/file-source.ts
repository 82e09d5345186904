import { readSync } from 'node:fs';
import { FirmstackError } from '@firmstack/model';
import { ByteSource, type DataRun } from './source.ts';

/** A local file. The caller owns `fd` and closes it. */
export class FileSource extends ByteSource {
  readonly path: string;
  readonly fd: number;
  size: number;

  constructor(path: string, fd: number, size: number) {
    super();
    this.path = path;
    this.fd = fd;
    this.size = size;
  }

  readInto(target: Buffer, offset: number): void {
    for (let filledBytes = 0; filledBytes < target.length;) {
      const readBytes = readSync(this.fd, target, filledBytes, target.length - filledBytes, offset + filledBytes);
      if (readBytes === 0) {
        const message = `${this.path} is shorter than the expected ${this.size} bytes. Check the disk and retry.`;
        throw new FirmstackError('short_read', message, { kind: 'retryable' });
      }
      filledBytes += readBytes;
    }
  }

  override getFileLocation() {
    return { file: this.path, offset: 0 };
  }

  listDataRuns(offset: number, length: number): DataRun[] {
    return length > 0 ? [{ offset, length, file: this.path, fileOffset: offset }] : [];
  }
}
