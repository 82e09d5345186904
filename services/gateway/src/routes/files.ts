import type { fileRoutes } from '@firmstack/api';
import { mapPage } from '@firmstack/database';
import { getImportFile, getMediaInfo, getRendition, listImportFiles } from '@firmstack/domain/imports';
import type { Gateway } from '../gateway.ts';
import { sendBlob, sendStream, setAttachmentName } from '../http/bytes.ts';
import type { Handlers } from '../http/mount.ts';
import { toListedEntry } from '../response-mappers/entries.ts';

export function createFileHandlers(gateway: Gateway): Handlers<typeof fileRoutes> {
  const { archive, db } = gateway;
  return {
    listFiles: async ({ id, ...filter }) => mapPage(await listImportFiles(db, id, filter), toListedEntry),
    getFile: async ({ id, path }) => toListedEntry(await getImportFile(db, id, path)),
    getBlob: ({ blake3, name }, exchange) => sendBlob(exchange, archive, blake3, { fileName: name ?? blake3 }),

    async getBlobs({ blake3 }, exchange) {
      setAttachmentName(exchange, 'blobs');
      exchange.response.type('application/octet-stream');
      await sendStream(exchange, archive.readConcatenated([blake3].flat().map((hash) => ({ blake3: hash }))));
    },

    getMedia: ({ id, blake3 }) => getMediaInfo(gateway, id, blake3),

    async getRendition({ id, blake3, rendition }, exchange) {
      const output = await getRendition(db, id, blake3, rendition);
      await sendBlob(exchange, archive, output.blake3, { contentType: output.contentType });
    },
  };
}
