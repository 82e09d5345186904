import type { uploadOptionsSchema } from '@firmstack/api';
import type { ImportOptions, RawImage } from '@firmstack/model';
import type { z } from 'zod';
import { createBadRequestError } from '../http/errors.ts';

type UploadOptions = z.output<typeof uploadOptionsSchema>;

export function toRawImage({
  language,
  base_address,
}: Pick<UploadOptions, 'language' | 'base_address'>): RawImage | null {
  if (language) return { language, baseAddress: base_address ?? '0' };
  if (base_address) throw createBadRequestError('base_address: requires language.');
  return null;
}

export function toImportOptions(options: UploadOptions): ImportOptions {
  const { product = null, version = null, partial, media } = options;
  // A comma inside braces is part of the glob, not a separator.
  const globs = [options.analyze].flat().flatMap((text) => text.split(/,(?![^{]*})/));
  const patterns = globs.map((glob) => glob.trim()).filter(Boolean);
  const keyword = patterns.length > 1 ? undefined : (patterns[0]?.toLowerCase() ?? 'all');
  const analyze = keyword === 'all' || keyword === 'none' ? keyword : patterns;
  return { product, version, partial, analyze, media, raw: toRawImage(options) };
}
