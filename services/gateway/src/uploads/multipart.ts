import { uploadOptionsSchema } from '@firmstack/api';
import type { AddFile } from '@firmstack/domain/imports/intake';
import { FirmstackError, getErrorMessage, type ImportOptions, KiB } from '@firmstack/model';
import multer, { MulterError, type StorageEngine } from 'multer';
import { createBadRequestError } from '../http/errors.ts';
import { type HttpExchange, parseInput } from '../http/mount.ts';
import { sendContinue } from '../http/server.ts';
import { toImportOptions } from './options.ts';

const MULTIPART_LIMITS = {
  files: 1000,
  fields: 1100,
  fieldSize: 64 * KiB,
  fieldNestingDepth: 1,
  fieldArrayIndexLimit: 1000,
};

export function assertMultipart({ request }: HttpExchange): void {
  if (!request.is('multipart/form-data')) {
    throw createBadRequestError('Send the files as multipart/form-data, for example with curl -F f=@image.bin.');
  }
}

/**
 * Streams each file of the body to `addFile`, and returns the import options from the query and the other form fields.
 */
export async function receiveMultipart({ request, response }: HttpExchange, addFile: AddFile): Promise<ImportOptions> {
  const storage: StorageEngine = {
    _handleFile(_request, { originalname, stream }, callback) {
      const chunks = stream.iterator({ destroyOnReturn: false });
      addFile(originalname, chunks).then(() => callback(null, {}), callback);
    },
    // Nothing to do: the intake removes the request's entire directory.
    _removeFile: (_request, _file, callback) => callback(null),
  };
  const parseBody = multer({ storage, limits: MULTIPART_LIMITS, preservePath: true, defParamCharset: 'utf8' }).any();
  sendContinue(request, response);
  const error = await new Promise<unknown>((resolve) => parseBody(request, response, resolve));
  if (error) throw toUploadError(error);

  // A browser submits every form field, including empty ones.
  const fields = Object.entries({ ...request.query, ...request.body }).filter(([, value]) => value !== '');
  return toImportOptions(parseInput(uploadOptionsSchema, Object.fromEntries(fields)));
}

/**
 * Returns a `FirmstackError` or a system call error unchanged. Any other error is from the parser and means an invalid
 * body.
 */
function toUploadError(error: unknown): unknown {
  if (error instanceof FirmstackError || (error instanceof Error && 'syscall' in error)) return error;
  if (error instanceof MulterError && error.code === 'LIMIT_FILE_COUNT') {
    return new FirmstackError('too_large', `Send at most ${MULTIPART_LIMITS.files} files at once.`);
  }
  return createBadRequestError(`The multipart body cannot be read: ${getErrorMessage(error)}.`);
}
