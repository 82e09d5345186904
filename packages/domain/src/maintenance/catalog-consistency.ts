import { FirmstackError } from '@firmstack/model';
import { countOutdatedNames } from '../annotations/name-records.ts';
import type { Stores } from '../context.ts';
import { listInconsistentRoots } from './root-consistency.ts';

/** Throws `unknown_roots` if the catalog disagrees with the archive. `consequence` says what was therefore not done. */
export async function assertCatalogConsistent({ archive, db }: Stores, consequence: string): Promise<void> {
  const unknownRecords = await archive.listUnknownRecords();
  const differences = [
    ...unknownRecords.map((name) => `the unknown record ${name}`),
    ...(await listInconsistentRoots(db)).map(({ kind, id }) => `${kind} ${id}`),
  ];
  const outdatedNameCount = await countOutdatedNames(db);
  if (differences.length + outdatedNameCount === 0) return;
  const remedy =
    unknownRecords.length > 0
      ? ' A record that is still unknown after that is damaged, and may be removed by hand.'
      : '';
  const message = `The database disagrees with the archive in ${differences.length + outdatedNameCount} item(s), such as ${differences[0] ?? 'a function name'}, so ${consequence}. Run \`firmstack check --rebuild\`.${remedy}`;
  throw new FirmstackError('unknown_roots', message);
}
