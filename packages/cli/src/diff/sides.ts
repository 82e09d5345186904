import { existsSync } from 'node:fs';
import type { Import } from '@firmstack/api';
import { FirmstackError, getErrorCode } from '@firmstack/model/errors';
import type { Connection } from '../connection.ts';
import { createNotFoundError } from '../errors.ts';
import { hashFile, type LocalFile, statLocalFile } from '../local-files.ts';
import { isPreparationFinished, waitForImports } from '../polling.ts';
import { findRelease, resolveImport } from '../references.ts';

/** The `from` and `to` parameters of the comparison routes. Each is an import id or `product@version`. */
export interface Sides {
  from: string;
  to: string;
}

/** A comparison side that exists on the server, and the imports that must be extracted before it can be compared. */
interface RemoteSide {
  reference: string;
  imports: Import[];
}

const toRemoteSide = (importRecord: Import): RemoteSide => ({ reference: importRecord.id, imports: [importRecord] });

const isExtractionFinished = (importRecord: Import) =>
  importRecord.snapshot !== null || isPreparationFinished(importRecord);

/** Resolves the arguments of `diff`, uploads local files if necessary, and waits until both sides are extracted. */
export async function resolveSides(connection: Connection, oldReference: string, newReference: string): Promise<Sides> {
  // Both references are resolved before any upload starts, so that a typo in the second does not waste an upload.
  const oldSide = await findSide(connection, oldReference);
  const newSide = await findSide(connection, newReference);
  const ensureImported = async (side: RemoteSide | LocalFile) =>
    'path' in side ? toRemoteSide(await findOrCreateImport(connection, side)) : side;
  const from = await ensureImported(oldSide);
  const to = await ensureImported(newSide);
  const imports = await waitForImports(connection, [...from.imports, ...to.imports], isExtractionFinished);
  const extractedHashes = new Set(imports.filter(({ snapshot }) => snapshot).map(({ blake3 }) => blake3));
  const unextractedImport = imports.find(({ blake3 }) => !extractedHashes.has(blake3));
  if (!unextractedImport) return { from: from.reference, to: to.reference };
  const { id, name, state, error } = unextractedImport;
  const reason = `The import "${name}" is in state ${state}${error ? ` (${error.message})` : ''}.`;
  throw new FirmstackError('not_extracted', `${reason} Run \`firmstack retry ${id}\`.`);
}

async function findSide(connection: Connection, reference: string): Promise<RemoteSide | LocalFile> {
  if (existsSync(reference)) return statLocalFile(reference);
  const release = await findRelease(connection, reference);
  if (release) return { reference: release.id, imports: release.imports };
  return resolveImport(connection, reference).then(toRemoteSide, (error) => {
    if (getErrorCode(error) !== 'not_found') throw error;
    throw createNotFoundError(`There is no file, import or release "${reference}".`);
  });
}

/** Returns an import with the hash of `file`. A new import skips analysis, because only changed programs need it. */
async function findOrCreateImport(connection: Connection, file: LocalFile): Promise<Import> {
  const importsWithSameHash = await connection.listItems('listImports', { blake3: await hashFile(file) });
  // The server compares a partial import as its entire release, which would differ from the file's own content.
  const fullImports = importsWithSameHash.filter(({ partial }) => !partial);
  const reusableImport =
    fullImports.find(({ snapshot }) => snapshot) ?? fullImports.find((item) => !isPreparationFinished(item));
  if (reusableImport) return reusableImport;
  if (fullImports[0]) return connection.call('retryImport', { id: fullImports[0].id });
  const { uploadFile } = await import('../upload.ts');
  return uploadFile(connection, file, { uploadOptions: { analyze: 'none' } });
}
