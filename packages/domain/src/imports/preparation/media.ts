import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { describeMedia, MEDIA_VERSION } from '@firmstack/media';
import { type Entry, type MediaKind, toFirmstackError, type Warning } from '@firmstack/model';
import { withDiskQuota } from '@firmstack/runtime/disk-quota';
import pMap from 'p-map';
import { withArchiveWriter } from '../../context.ts';
import { captureFiles } from '../../snapshots/capture.ts';
import { limitWarnings } from '../stage-results.ts';
import { commitStages, type Preparation } from './context.ts';
import { SubtreeCache } from './subtree-cache.ts';
import { type StageTree, startIndexing } from './tree-indexing.ts';

const DERIVATION_TOOL = `media ${MEDIA_VERSION}`;

interface MediaFile {
  path: string;
  blake3: string;
  kind: MediaKind;
}

/**
 * Runs the `media` stage. Its snapshot has one directory per distinct media file, named by the file's hash, with the
 * metadata, thumbnail and preview.
 */
export async function decodeMedia(preparation: Preparation, tree: Entry[]): Promise<StageTree> {
  const { archive, task } = preparation;
  const mediaFilesByHash = new Map<string, MediaFile>();
  for (const { path, blake3, media } of tree)
    if (media && blake3) mediaFilesByHash.set(blake3, { path, blake3, kind: media });
  const dir = join(task.scratchDir, 'media');
  await mkdir(dir);

  const cache = new SubtreeCache(preparation, DERIVATION_TOOL);
  const reusedEntries: Entry[] = [];
  const outputPaths: string[] = [];
  const warnings: Warning[] = [];
  let done = 0;
  task.reportProgress({ phase: 'decoding_media', done, total: mediaFilesByHash.size });

  async function reuseOrDecodeFile(file: MediaFile, signal: AbortSignal): Promise<void> {
    const { blake3, path } = file;
    try {
      if (await cache.loadIfReusable(blake3)) {
        reusedEntries.push(
          { path: blake3, type: 'directory', size: 0, status: 'ok' },
          ...cache.listDescendants(blake3, blake3),
        );
      } else outputPaths.push(...(await decodeFile(preparation, file, dir, signal)));
    } catch (error) {
      const { kind, code, message } = toFirmstackError(error);
      if (kind !== 'permanent' || signal.aborted) throw error;
      warnings.push({ code, path, message });
    }
    task.reportProgress({ phase: 'decoding_media', done: ++done, total: mediaFilesByHash.size });
  }

  const quota = { dir, limitBytes: task.scratchQuotaBytes, writerName: 'Decoding media', signal: task.signal };
  await withDiskQuota(quota, async (signal) => {
    // An error is thrown only after the running decoders have exited, because they write to the scratch directory.
    const errors: unknown[] = [];
    const processFile = async (file: MediaFile) => {
      if (errors.length === 0) await reuseOrDecodeFile(file, signal).catch((error) => errors.push(error));
    };
    await pMap(mediaFilesByHash.values(), processFile, { concurrency: task.cpuCount });
    if (errors.length > 0) throw errors[0];
  });

  return withArchiveWriter(archive, task, async (writer) => {
    const entries = reusedEntries.concat(await captureFiles(writer, dir, outputPaths));
    const snapshot = await writer.addSnapshot(entries);
    const stage = { output: snapshot, has_gaps: warnings.length > 0, warnings: limitWarnings(warnings) };
    await commitStages(preparation, writer, [{ name: 'media', ...stage }]);
    const directories = entries.filter(({ type }) => type === 'directory');
    const derivations = directories.map(({ path }) => ({ blake3: path, path, tool: DERIVATION_TOOL }));
    return startIndexing(preparation, { snapshot, entries, derivations });
  });
}

/** Returns the paths of the output files, relative to `dir`. */
async function decodeFile(
  { archive, sandbox }: Preparation,
  { blake3, kind }: MediaFile,
  dir: string,
  signal: AbortSignal,
) {
  const file = join(dir, `${blake3}.input`);
  const outputDir = join(dir, blake3);
  try {
    await archive.materialize(blake3, file, signal);
    const { metadata, thumbnail, preview } = await describeMedia({
      sandbox,
      file,
      kind,
      outputDir,
      cpuCount: 1,
      signal,
    });
    await writeFile(join(outputDir, 'metadata.json'), JSON.stringify(metadata), { flag: 'wx' });
    const renditions = [thumbnail, preview].flatMap((output) => (output ? basename(output.file) : []));
    return ['metadata.json', ...renditions].map((name) => `${blake3}/${name}`);
  } finally {
    await rm(file, { force: true });
  }
}
