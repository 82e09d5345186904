import type { nameRoutes } from '@firmstack/api';
import { getProgramName } from '@firmstack/domain/analyses';
import { editFunctionName, exportNameFile, importNameFile } from '@firmstack/domain/annotations';
import type { Gateway } from '../gateway.ts';
import { setAttachmentName } from '../http/bytes.ts';
import type { Handlers } from '../http/mount.ts';
import { toFunctionSummary } from '../response-mappers/analyses.ts';

export function createNameHandlers(gateway: Gateway): Handlers<typeof nameRoutes> {
  const { db } = gateway;
  return {
    async nameFunction({ id, address, name, note, expected_name, expected_note }) {
      const edit = { address, values: { name, note }, expected: { name: expected_name, note: expected_note } };
      return toFunctionSummary(await editFunctionName(gateway, id, edit));
    },

    async exportNames({ id, inferred }, exchange) {
      const text = await exportNameFile(db, id, inferred);
      setAttachmentName(exchange, `${await getProgramName(db, id)}.names.txt`);
      exchange.response.type('text/plain; charset=utf-8').send(text);
    },

    importNames: ({ id, file, overwrite }) => importNameFile(gateway, id, file, overwrite),
  };
}
