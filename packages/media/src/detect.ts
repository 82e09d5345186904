import type { MediaKind } from '@firmstack/model';

interface MediaType {
  kind: MediaKind;
  /** The ffmpeg demuxer for this content. None of them opens another file or a URL. */
  demuxer: string;
}

interface Signature {
  demuxer: string;
  /** Matched against the first `PATTERN_BYTES`, read as Latin-1. */
  pattern: RegExp;
  /**
   * The media kind, or a classifier if `pattern` does not determine the kind or is short enough to have false
   * positives.
   */
  kind: MediaKind | ((head: Buffer) => MediaKind | undefined);
}

const PATTERN_BYTES = 32;

const defineSignature = (demuxer: string, patternSource: string, kind: Signature['kind']): Signature => ({
  demuxer,
  pattern: new RegExp(`^(?:${patternSource})`, 's'),
  kind,
});
const includesAny = (head: Buffer, ...markers: string[]) =>
  markers.some((marker) => head.includes(marker, 0, 'latin1'));

/** A media file is one that ffmpeg can decode, so this table follows its demuxers. */
const SIGNATURES = [
  defineSignature('png_pipe', '\x89PNG\r\n\x1a\n', 'image'),
  defineSignature('jpeg_pipe', '\xff\xd8\xff[\xc0-\xfe]', 'image'),
  defineSignature('gif', 'GIF8[79]a', 'image'),
  defineSignature('webp_pipe', 'RIFF....WEBPVP8', 'image'),
  defineSignature('bmp_pipe', 'BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0', 'image'),
  defineSignature('tiff_pipe', 'II\\*\0|MM\0\\*', 'image'),
  defineSignature('ico', '\0\0\x01\0[\x01-\x20]\0...\0[\0\x01]\0[\0\x01\x04\x08\x18\x20]\0', classifyIcon),
  defineSignature('dds_pipe', 'DDS [|]\0\0\0', 'image'),
  defineSignature('psd_pipe', '8BPS\0\x01', 'image'),
  defineSignature('qoi_pipe', 'qoif.{8}[\x03\x04][\0\x01]', 'image'),
  defineSignature('j2k_pipe', '\0\0\0\x0cjP  \r\n\x87\n|\xff\x4f\xff\x51', 'image'),
  defineSignature('pbm_pipe', 'P[14]\r?\n(?:#|\\d+\\s+\\d)', 'image'),
  defineSignature('pgm_pipe', 'P[25]\r?\n(?:#|\\d+\\s+\\d)', 'image'),
  defineSignature('ppm_pipe', 'P[36]\r?\n(?:#|\\d+\\s+\\d)', 'image'),
  defineSignature('wav', '(?:RIF[FX]|RF64)....WAVE', 'audio'),
  defineSignature('aiff', 'FORM....AIF[FC]', 'audio'),
  defineSignature('flac', 'fLaC[\0\x80]\0\0\x22', 'audio'),
  defineSignature('au', '\\.snd\0\0', 'audio'),
  defineSignature('caf', 'caff\0\x01', 'audio'),
  defineSignature('amr', '#!AMR(?:-WB)?\n', 'audio'),
  defineSignature('voc', 'Creative Voice File\x1a', 'audio'),
  defineSignature('mp3', 'ID3[\x02-\x04]\0', 'audio'),
  defineSignature('mp3', '\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]', (head) =>
    classifyAudioFrames(head, getMpegAudioFrameBytes),
  ),
  defineSignature('aac', '\xff[\xf0\xf1\xf8\xf9]', (head) => classifyAudioFrames(head, getAdtsFrameBytes)),
  defineSignature('ogg', 'OggS\0', (head) =>
    includesAny(head, '\x80theora', 'OVP80', '\x01video') ? 'video' : 'audio',
  ),
  defineSignature('mov', '\0\0..ftyp', classifyIsoMedia),
  defineSignature('mov', '\0...moov\0\0..mvhd|\0\0\0\x08wide....mdat', 'video'),
  defineSignature('matroska', '\x1aE\xdf\xa3', classifyMatroska),
  defineSignature('avi', 'RIFF....AVI ', 'video'),
  defineSignature('asf', '0&\xb2u\x8ef\xcf\x11', (head) =>
    includesAny(head, '\xc0\xef\x19\xbcM[\xcf\x11') ? 'video' : 'audio',
  ),
  defineSignature('flv', 'FLV\x01[\x01\x04\x05]', 'video'),
  defineSignature('mpeg', '\0\0\x01\xba[\x21-\x7f]', 'video'),
  defineSignature('mpegvideo', '\0\0\x01\xb3...[\x11-\xe8]', 'video'),
  defineSignature('h264', '\0\0\0\x01[\x27\x47\x67][\x42\x4d\x58\x64\x6e\x7a\xf4]', 'video'),
  defineSignature('mpegts', 'G[\x40-\x5f].[\x10-\x3f]', classifyTransportStream),
  defineSignature('bink', 'BIK[bdfghik]....[\0-\xff]{2}\0\0', 'video'),
  defineSignature('smk', 'SMK[24]..\0\0..\0\0', 'video'),
];

/** Rejects the majority of files, which are not media, with a single match. */
const ANY_SIGNATURE_PATTERN = new RegExp(SIGNATURES.map(({ pattern }) => pattern.source).join('|'), 's');

/** Returns the media kind of a file from `head`, its first few KiB. */
export function detectMedia(head: Buffer): MediaKind | undefined {
  return detectMediaType(head)?.kind;
}

export function detectMediaType(head: Buffer): MediaType | undefined {
  const headText = head.toString('latin1', 0, PATTERN_BYTES);
  if (!ANY_SIGNATURE_PATTERN.test(headText)) return undefined;
  for (const { demuxer, pattern, kind: kindOrClassifier } of SIGNATURES) {
    if (!pattern.test(headText)) continue;
    const kind = typeof kindOrClassifier === 'string' ? kindOrClassifier : kindOrClassifier(head);
    if (kind) return { kind, demuxer };
  }
  return undefined;
}

/** In an ICO file, the first image directly follows the directory. */
function classifyIcon(head: Buffer): MediaKind | undefined {
  return head.length > 22 && head.readUInt32LE(18) === 6 + 16 * head.readUInt16LE(4) ? 'image' : undefined;
}

function classifyIsoMedia(head: Buffer): MediaKind {
  const brand = head.toString('latin1', 8, 12);
  if (/^(?:avi[fs]|hei[cx]|mif1)/.test(brand)) return 'image';
  return /^[MF]4[ABP] /.test(brand) ? 'audio' : 'video';
}

/** A track's codec is element 0x86, whose text starts with `V_` or `A_`. */
function classifyMatroska(head: Buffer): MediaKind {
  const text = head.toString('latin1');
  return /\x86[\x80-\xa0]A_[A-Z]/.test(text) && !/\x86[\x80-\xa0]V_[A-Z]/.test(text) ? 'audio' : 'video';
}

function classifyTransportStream(head: Buffer): MediaKind | undefined {
  const hasSyncBytes = [1, 2, 3, 4].every((packetIndex) => head[packetIndex * 188] === 0x47);
  // The first packet contains a PSI table, whose pointer field is a zero byte. Text files fail this check.
  return hasSyncBytes && head[4] === 0 ? 'video' : undefined;
}

/** A sync word also occurs in UTF-16 text and resembles erased flash, so two more frames must follow it. */
function classifyAudioFrames(
  head: Buffer,
  getFrameBytes: (head: Buffer, offset: number) => number,
): MediaKind | undefined {
  let offset = 0;
  for (let frameCount = 0; frameCount < 3; frameCount++) {
    if (offset + 6 > head.length) return frameCount >= 2 ? 'audio' : undefined;
    const frameBytes = head[offset] === 0xff && head[offset + 1] === head[1] ? getFrameBytes(head, offset) : 0;
    if (frameBytes < 7) return undefined;
    offset += frameBytes;
  }
  return 'audio';
}

const KBPS_MPEG1_LAYER2 = [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const KBPS_MPEG1_LAYER3 = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const KBPS_MPEG2 = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

function getMpegAudioFrameBytes(head: Buffer, offset: number): number {
  const header = head.readUInt32BE(offset);
  const version = (header >> 19) & 3;
  const isMpeg1 = version === 3;
  const isLayer3 = ((header >> 17) & 3) === 1;
  const kbps = (isMpeg1 ? (isLayer3 ? KBPS_MPEG1_LAYER3 : KBPS_MPEG1_LAYER2) : KBPS_MPEG2)[(header >> 12) & 15];
  const baseSampleRateHz = [44100, 48000, 32000][(header >> 10) & 3];
  if (!kbps || !baseSampleRateHz) return 0;
  const sampleRateHz = baseSampleRateHz / (isMpeg1 ? 1 : version === 2 ? 2 : 4);
  return Math.floor(((isLayer3 && !isMpeg1 ? 72_000 : 144_000) * kbps) / sampleRateHz) + ((header >> 9) & 1);
}

function getAdtsFrameBytes(head: Buffer, offset: number): number {
  return (head.readUInt32BE(offset + 2) >> 5) & 0x1fff;
}
