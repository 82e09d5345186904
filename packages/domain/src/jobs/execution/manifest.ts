import { lstat, readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { FirmstackError, getErrorMessage, MiB } from '@firmstack/model';
import { z } from 'zod';

const MAX_MANIFEST_BYTES = 32 * MiB;

const manifestSchema = z.object({ files: z.array(z.object({ path: z.string(), size: z.int().min(0) })) });

const createInvalidOutputError = (reason: string) =>
  new FirmstackError('output_invalid', `The tool produced invalid output: ${reason}.`);

/** Returns the paths of a tool's output files. Throws `output_invalid` unless they match its manifest exactly. */
export async function verifyManifest(manifestFile: string, outputDir: string): Promise<string[]> {
  const declaredSizes = await readManifest(manifestFile);
  if (!(await lstat(outputDir).catch(() => undefined))?.isDirectory())
    throw createInvalidOutputError('its output directory is missing');
  const paths: string[] = [];
  for (const entry of await readdir(outputDir, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    const file = join(entry.parentPath, entry.name);
    const path = relative(outputDir, file);
    const quotedPath = JSON.stringify(path);
    if (!entry.isFile()) throw createInvalidOutputError(`${quotedPath} is not a regular file`);
    if (!declaredSizes.has(path))
      throw createInvalidOutputError(`${quotedPath} is on the disk but not in the manifest`);
    const { size } = await lstat(file);
    if (size !== declaredSizes.get(path))
      throw createInvalidOutputError(`${quotedPath} has ${size} bytes, not ${declaredSizes.get(path)}`);
    declaredSizes.delete(path);
    paths.push(path);
  }
  const [missingPath] = declaredSizes.keys();
  if (missingPath !== undefined)
    throw createInvalidOutputError(`${JSON.stringify(missingPath)} is in the manifest but not on the disk`);
  return paths;
}

async function readManifest(file: string): Promise<Map<string, number>> {
  const stats = await lstat(file).catch(() => undefined);
  if (!stats?.isFile()) throw createInvalidOutputError('it wrote no manifest');
  if (stats.size > MAX_MANIFEST_BYTES) throw createInvalidOutputError('its manifest is larger than 32 MiB');
  const text = await readFile(file, 'utf8');
  try {
    const { files } = manifestSchema.parse(JSON.parse(text));
    return new Map(files.map(({ path, size }) => [path.replace(/^\.\//, ''), size]));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    throw createInvalidOutputError(
      `its manifest is malformed (${issue ? `${issue.path.join('.')}: ${issue.message}` : getErrorMessage(error)})`,
    );
  }
}
