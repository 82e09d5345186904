import { basename, extname } from 'node:path/posix';
import type { Database } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import type { Stores } from '../context.ts';
import { listEntries } from '../snapshots/entries.ts';
import { getImport } from './records.ts';
import { findStage } from './stage-results.ts';

/** The content types of all renditions that the media stage writes. None of these formats can contain a script. */
const CONTENT_TYPE_BY_EXTENSION: Record<string, string> = {
  '.webp': 'image/webp',
  '.gif': 'image/gif',
  '.mp3': 'audio/mpeg',
  '.mp4': 'video/mp4',
};

const MAX_OUTPUTS_PER_FILE = 10;

const createNoOutputError = (output: string) =>
  new FirmstackError('not_found', `This file has no ${output}. Media is decoded for uploads with media=true.`);

/** Returns the media stage's outputs for the file with the hash `blake3`, keyed by name without extension. */
async function listMediaOutputs(db: Database, importId: string, blake3: string) {
  const snapshot = findStage(await getImport(db, importId), 'media')?.output;
  const entries = snapshot ? (await listEntries(db, snapshot, { dir: blake3, limit: MAX_OUTPUTS_PER_FILE })).items : [];
  const outputs = new Map<string, { blake3: string; contentType: string | undefined }>();
  for (const { path, record } of entries) {
    const extension = extname(path);
    if (record.blake3)
      outputs.set(basename(path, extension), {
        blake3: record.blake3,
        contentType: CONTENT_TYPE_BY_EXTENSION[extension],
      });
  }
  return outputs;
}

/** Returns a media file's metadata, and the content type of each rendition that it has. */
export async function getMediaInfo({ archive, db }: Stores, importId: string, blake3: string) {
  const outputs = await listMediaOutputs(db, importId, blake3);
  const metadata = outputs.get('metadata');
  if (!metadata) throw createNoOutputError('media metadata');
  return {
    metadata: JSON.parse((await archive.readToBuffer(metadata.blake3)).toString()),
    thumbnail: outputs.get('thumbnail')?.contentType ?? null,
    preview: outputs.get('preview')?.contentType ?? null,
  };
}

export async function getRendition(db: Database, importId: string, blake3: string, name: 'thumbnail' | 'preview') {
  const output = (await listMediaOutputs(db, importId, blake3)).get(name);
  if (!output?.contentType) throw createNoOutputError(name);
  return { blake3: output.blake3, contentType: output.contentType };
}
