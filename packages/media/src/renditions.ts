/** The parts of a stream in ffprobe's output that determine how it is rendered. */
export interface MediaStream {
  index: number;
  codec_type?: string;
  codec_name?: string;
  pix_fmt?: string;
  width?: number;
  height?: number;
  channels?: number;
  disposition?: { attached_pic?: number };
}

/** The definition of one output of ffmpeg: its file name, its content type and the arguments that produce it. */
export interface Rendition {
  name: string;
  contentType: string;
  args: string[];
}

const THUMBNAIL_PIXELS = 256;
const IMAGE_PREVIEW_PIXELS = 2048;
const VIDEO_PREVIEW_PIXELS = 1280;
const MAX_PREVIEW_SECONDS = 600;

/** Returns a filter that scales the longer side down to `maxPixels`. It never scales up. */
const buildScaleFilter = (maxPixels: number) =>
  `scale='min(${maxPixels},iw)':'min(${maxPixels},ih)':force_original_aspect_ratio=decrease`;
const buildMapArgs = (stream: MediaStream) => ['-map', `0:${stream.index}`];
const PREVIEW_CLIP_ARGS = ['-t', String(MAX_PREVIEW_SECONDS), '-map_metadata', '-1', '-map_chapters', '-1'];

/** Defines a single-frame rendition in WebP, which is small and preserves transparency. */
function defineStillImage(name: string, stream: MediaStream, filter: string): Rendition {
  const encoderArgs = ['-c:v', 'libwebp', '-quality', '80', '-compression_level', '1', '-f', 'webp'];
  return {
    name,
    contentType: 'image/webp',
    args: [...buildMapArgs(stream), '-vf', filter, '-frames:v', '1', ...encoderArgs],
  };
}

export function defineImageThumbnail(stream: MediaStream): Rendition {
  return defineStillImage('thumbnail.webp', stream, buildScaleFilter(THUMBNAIL_PIXELS));
}

/** Videos often fade in from black, so this selects the most representative of the first 30 frames. */
export function defineVideoThumbnail(stream: MediaStream): Rendition {
  return defineStillImage('thumbnail.webp', stream, `${buildScaleFilter(THUMBNAIL_PIXELS)},thumbnail=30`);
}

export function defineImagePreview(stream: MediaStream): Rendition {
  if (stream.codec_name !== 'gif')
    return defineStillImage('preview.webp', stream, buildScaleFilter(IMAGE_PREVIEW_PIXELS));
  return {
    name: 'preview.gif',
    contentType: 'image/gif',
    args: [...buildMapArgs(stream), '-c:v', 'copy', '-f', 'gif'],
  };
}

export function defineAudioPreview(stream: MediaStream): Rendition {
  const encoderArgs = stream.codec_name === 'mp3' ? ['copy'] : ['libmp3lame', '-q:a', '5', '-compression_level', '7'];
  return {
    name: 'preview.mp3',
    contentType: 'audio/mpeg',
    args: [...buildMapArgs(stream), ...PREVIEW_CLIP_ARGS, '-c:a', ...encoderArgs, '-f', 'mp3'],
  };
}

/** Streams that browsers already play are copied, which is far cheaper than encoding them. */
export function defineVideoPreview(
  videoStream: MediaStream,
  audioStream: MediaStream | undefined,
  demuxer: string,
): Rendition {
  // Other containers may lack the timestamps that MP4 needs.
  const canCopyStreams = demuxer === 'mov';
  const evenSizeFilter = 'pad=ceil(iw/2)*2:ceil(ih/2)*2';
  const videoCodecArgs =
    canCopyStreams && videoStream.codec_name === 'h264' && videoStream.pix_fmt === 'yuv420p'
      ? ['copy']
      : [
          'libx264',
          '-preset',
          'superfast',
          '-pix_fmt',
          'yuv420p',
          '-vf',
          `${buildScaleFilter(VIDEO_PREVIEW_PIXELS)},${evenSizeFilter}`,
        ];
  const audioCodecArgs = canCopyStreams && audioStream?.codec_name === 'aac' ? ['copy'] : ['aac', '-ac', '2'];
  const streamArgs = [
    ...buildMapArgs(videoStream),
    '-c:v',
    ...videoCodecArgs,
    ...(audioStream ? [...buildMapArgs(audioStream), '-c:a', ...audioCodecArgs] : []),
  ];
  const containerArgs = ['-fps_mode', 'vfr', '-movflags', '+faststart', '-f', 'mp4'];
  return {
    name: 'preview.mp4',
    contentType: 'video/mp4',
    args: [...streamArgs, ...PREVIEW_CLIP_ARGS, ...containerArgs],
  };
}
