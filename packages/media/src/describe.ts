import { mkdir, open, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { KiB, type MediaKind, toStorableText } from '@firmstack/model';
import { detectMediaType } from './detect.ts';
import { createUndecodableError, type MediaInput, runMediaTool } from './ffmpeg.ts';
import {
  defineAudioPreview,
  defineImagePreview,
  defineImageThumbnail,
  defineVideoPreview,
  defineVideoThumbnail,
  type MediaStream,
  type Rendition,
} from './renditions.ts';

/** Increment this when `describeMedia` changes its result for the same input, so that stored results are not reused. */
export const MEDIA_VERSION = 1;

const HEAD_BYTES = 64 * KiB;
/** Real files can have thousands of undecodable packets, so only an empty output is a failure. */
const GLOBAL_ARGS = ['-nostdin', '-y', '-max_error_rate', '1', '-abort_on', 'empty_output'];

interface MediaRequest extends MediaInput {
  kind: MediaKind;
  cpuCount: number;
}

/** The JSON output of ffprobe. */
interface MediaMetadata {
  format?: Record<string, unknown>;
  streams: MediaStream[];
  chapters?: unknown[];
}

interface MediaOutput {
  /** A path inside `outputDir`. */
  file: string;
  contentType: string;
}

interface MediaDescription {
  metadata: MediaMetadata;
  /** Absent for audio that has no cover picture. */
  thumbnail?: MediaOutput;
  preview?: MediaOutput;
}

/**
 * Reads the metadata of a media file and renders its thumbnail and preview. Throws a permanent error for a file that
 * cannot be decoded, and a retryable one for a host error.
 */
export async function describeMedia(request: MediaRequest): Promise<MediaDescription> {
  const input = { ...request, file: resolve(request.file), outputDir: resolve(request.outputDir) };
  const demuxer = detectMediaType(await readHead(input.file))?.demuxer;
  if (!demuxer) throw createUndecodableError('its format is not a supported image, audio or video format');
  await mkdir(input.outputDir, { recursive: true });

  const metadata = await probeMetadata(input, demuxer);
  const { thumbnail, preview } = chooseRenditions(request.kind, metadata.streams, demuxer);
  const threadCount = String(Math.max(1, Math.floor(request.cpuCount)));
  await runMediaTool('ffmpeg', input, {
    demuxer,
    inputArgs: [...GLOBAL_ARGS, '-filter_threads', threadCount, '-threads', threadCount],
    args: [thumbnail, preview].flatMap((output) =>
      output ? ['-threads', threadCount, ...output.args, output.name] : [],
    ),
  });
  return {
    metadata,
    ...(thumbnail && { thumbnail: await verifyOutput(input.outputDir, thumbnail) }),
    preview: await verifyOutput(input.outputDir, preview),
  };
}

async function readHead(file: string): Promise<Buffer> {
  await using handle = await open(file);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
  return buffer.subarray(0, bytesRead);
}

async function probeMetadata(input: MediaInput, demuxer: string): Promise<MediaMetadata> {
  const args = ['-of', 'json', '-show_format', '-show_streams', '-show_chapters'];
  const json = await runMediaTool('ffprobe', input, { demuxer, args });
  const metadata: Partial<MediaMetadata> = JSON.parse(json, (_, value) =>
    typeof value === 'string' ? toStorableText(value) : value,
  );
  // The scratch path is not a property of the content, and must not be served to clients.
  delete metadata.format?.filename;
  return { streams: [], ...metadata };
}

/** The streams take precedence over `kind`, because the signature of an MP4 file does not show whether it has video. */
function chooseRenditions(
  kind: MediaKind,
  streams: MediaStream[],
  demuxer: string,
): { thumbnail?: Rendition; preview: Rendition } {
  const pictureStreams = streams
    .filter(({ codec_type, codec_name, width }) => codec_type === 'video' && codec_name && width)
    .toSorted((a, b) => (b.width ?? 0) - (a.width ?? 0));
  const videoStream = pictureStreams.find((stream) => !stream.disposition?.attached_pic);
  const audioStream = streams.find(
    ({ codec_type, codec_name, channels }) => codec_type === 'audio' && codec_name && channels,
  );
  if (videoStream && kind === 'image')
    return { thumbnail: defineImageThumbnail(videoStream), preview: defineImagePreview(videoStream) };
  if (videoStream)
    return {
      thumbnail: defineVideoThumbnail(videoStream),
      preview: defineVideoPreview(videoStream, audioStream, demuxer),
    };
  if (audioStream)
    return {
      thumbnail: pictureStreams[0] && defineImageThumbnail(pictureStreams[0]),
      preview: defineAudioPreview(audioStream),
    };
  throw createUndecodableError('it has no video or audio stream that ffmpeg supports');
}

/** Throws if the output is empty, since ffmpeg can exit with 0 without having decoded anything. */
async function verifyOutput(outputDir: string, { name, contentType }: Rendition): Promise<MediaOutput> {
  const file = join(outputDir, name);
  if ((await stat(file)).size === 0) throw createUndecodableError('ffmpeg decoded no frames');
  return { file, contentType };
}
