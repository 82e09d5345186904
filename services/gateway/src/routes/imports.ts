import type { importRoutes } from '@firmstack/api';
import { mapPage } from '@firmstack/database';
import {
  cancelImport,
  deleteImport,
  getImport,
  getImportOverview,
  listImports,
  openImportOriginal,
  restartImport,
} from '@firmstack/domain/imports';
import { type AddFile, importFromUrl } from '@firmstack/domain/imports/intake';
import { listAttempts } from '@firmstack/domain/monitoring';
import type { Upload } from '@firmstack/model';
import type { Gateway } from '../gateway.ts';
import { sendBytes } from '../http/bytes.ts';
import { createBadRequestError } from '../http/errors.ts';
import type { Handlers, HttpExchange } from '../http/mount.ts';
import { toAttemptPage } from '../response-mappers/attempts.ts';
import { toImportResponse } from '../response-mappers/imports.ts';
import { assertMultipart, receiveMultipart } from '../uploads/multipart.ts';
import { toImportOptions } from '../uploads/options.ts';

const MAX_IDEMPOTENCY_KEY_LENGTH = 255;

function getIdempotencyKey({ request }: HttpExchange): string | null {
  const key = request.get('idempotency-key') || null;
  if (key && key.length > MAX_IDEMPOTENCY_KEY_LENGTH)
    throw createBadRequestError(`Idempotency-Key: at most ${MAX_IDEMPOTENCY_KEY_LENGTH} characters.`);
  return key;
}

const toAcceptedResponse = (uploads: Upload[]) => ({ accepted: uploads.map(({ id, name }) => ({ id, name })) });

export function createImportHandlers(gateway: Gateway): Handlers<typeof importRoutes> {
  const { db, intake } = gateway;
  const getImportResponse = async (id: string) => toImportResponse(await getImportOverview(db, id));

  return {
    async upload(_options, exchange) {
      assertMultipart(exchange);
      const receiveFiles = (addFile: AddFile) => receiveMultipart(exchange, addFile);
      return toAcceptedResponse(await intake.accept(getIdempotencyKey(exchange), receiveFiles));
    },

    async importFromUrl({ url, name, ...options }, exchange) {
      const disconnectController = new AbortController();
      exchange.response.setTimeout(0).on('close', () => disconnectController.abort());
      const request = {
        url: new URL(url),
        name,
        options: toImportOptions(options),
        idempotencyKey: getIdempotencyKey(exchange),
      };
      return toAcceptedResponse(await importFromUrl(gateway, request, disconnectController.signal));
    },

    listImports: async (filter) => mapPage(await listImports(db, filter), toImportResponse),
    getImport: ({ id }) => getImportResponse(id),
    listImportAttempts: async ({ id, limit }) =>
      toAttemptPage(await listAttempts(db, (await getImport(db, id)).id, limit)),
    retryImport: ({ id }) => restartImport(db, id, 'retry').then(() => getImportResponse(id)),
    reextractImport: ({ id }) => restartImport(db, id, 'reextract').then(() => getImportResponse(id)),
    cancelImport: ({ id }) => cancelImport(db, id).then(() => getImportResponse(id)),
    deleteImport: ({ id }) => deleteImport(gateway, id).then(() => ({ deleted: id })),

    async getOriginal({ id }, exchange) {
      await using original = await openImportOriginal(gateway, id);
      await sendBytes(exchange, original, { fileName: original.name });
    },
  };
}
