import { type Entry, FirmstackError } from '@firmstack/model';
import type { Task, TaskHandler } from '@firmstack/queue';
import { findEntries } from '../../snapshots/entries.ts';
import { getImport } from '../records.ts';
import { failExtractionUpgrade, finishExtractionUpgrade } from '../upgrades.ts';
import type { Preparation, PreparationContext } from './context.ts';
import { extractAndRetain } from './extraction.ts';
import { decodeMedia } from './media.ts';
import { findPrograms } from './program-selection.ts';
import { finishIndexing } from './tree-indexing.ts';

/** Creates the handler that extracts an import again if its tree is from an older extractor. */
export function createExtractionUpgradeHandler(context: PreparationContext): TaskHandler {
  return {
    run: (task) => upgradeExtraction(context, task),
    fail: (task, error) => failExtractionUpgrade(context.db, task, task.subject, error),
  };
}

async function upgradeExtraction(context: PreparationContext, task: Task): Promise<void> {
  const importRecord = await getImport(context.db, task.subject);
  const preparation = { ...context, task, importRecord };
  const tree = await extractAndRetain(preparation, (entries) => assertNoNewlyLockedVolume(preparation, entries));
  await finishIndexing(preparation, tree);
  if (importRecord.options.media) await finishIndexing(preparation, await decodeMedia(preparation, tree.entries));
  await finishExtractionUpgrade(
    context.db,
    task,
    importRecord.id,
    tree.snapshot,
    findPrograms(tree.entries, importRecord.options),
  );
}

/** Throws `key_missing` if a volume that the old tree decrypted is locked in `entries`, which would lose its files. */
async function assertNoNewlyLockedVolume({ db, importRecord }: Preparation, entries: Entry[]): Promise<void> {
  const lockedPaths = entries.filter(({ status }) => status === 'locked').map(({ path }) => path);
  const previousEntries = await findEntries(db, importRecord.snapshot ?? '', lockedPaths);
  const decryptedVolume = previousEntries.find(
    ({ has_children, record }) => has_children && record.status !== 'locked',
  );
  if (!decryptedVolume) return;
  const message = `No key in luks_key_files unlocks ${decryptedVolume.path ? JSON.stringify(decryptedVolume.path) : 'the upload'}.`;
  throw new FirmstackError('key_missing', message);
}
