import { existsSync } from 'node:fs';
import { copyFile, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Sandbox } from '@firmstack/runtime/sandbox';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { describeMedia } from '../src/describe.ts';
import { detectMedia } from '../src/detect.ts';

const SAMPLES_DIR = '/usr/share/forensics-samples/original-files';
const sandbox = await Sandbox.create();
const readHead = async (file) => (await readFile(file)).subarray(0, 4096);
const runFfmpeg = (cwd, args) => execa('ffmpeg', ['-v', 'error', ...args.split(' ')], { cwd });

async function describeFile(file, options = {}) {
  const kind = detectMedia(await readHead(file)) ?? 'video';
  return describeMedia({ sandbox, file, kind, outputDir: await createScratchDir(), cpuCount: 1, ...options });
}

/** Lists each stream as `codec` or `codec WxH`. */
async function listStreams({ file }) {
  const { stdout } = await execa('ffprobe', ['-v', 'error', '-of', 'json', '-show_streams', file]);
  return JSON.parse(stdout).streams.map(({ codec_name, width, height }) =>
    width ? `${codec_name} ${width}x${height}` : codec_name,
  );
}

test('detectMedia recognizes the sample media files by content, and rejects documents', async () => {
  const kindsByDirectoryPrefix = { audio: 'audio', movie: 'video', pic: 'image' };
  const files = (await readdir(SAMPLES_DIR, { recursive: true })).filter((path) => path.includes('/'));
  expect(files.length).toBeGreaterThan(30);
  for (const path of files) {
    const expectedKind = path.endsWith('.xcf') ? undefined : kindsByDirectoryPrefix[path.replace(/\d.*/, '')];
    expect(detectMedia(await readHead(join(SAMPLES_DIR, path))), path).toBe(expectedKind);
  }
});

test('the output of ffmpeg in each common format is recognized', async () => {
  const dir = await createScratchDir();
  const fileNamesByKind = {
    image: 'a.png a.jpg a.gif a.webp a.bmp a.tiff a.ico a.qoi a.jp2 a.pbm a.pgm a.ppm'.split(' '),
    audio: 'a.wav a.aiff a.flac a.au a.caf a.voc a.mp3 a.mp2 a.aac a.opus a.m4a a.mka a.wma'.split(' '),
    video: 'a.mp4 a.mov a.mkv a.webm a.avi a.wmv a.flv a.mpg a.m2v a.h264 a.ts a.ogv'.split(' '),
  };
  const mapArgsByKind = { image: '-map 0 -frames:v 1', audio: '-map 1', video: '-map 0' };
  const targets = Object.entries(fileNamesByKind).flatMap(([kind, names]) => names.map((name) => ({ kind, name })));
  const args = targets.map(({ kind, name }) => `${mapArgsByKind[kind]} ${name}`).join(' ');
  await runFfmpeg(dir, `-f lavfi -i testsrc=d=0.2:s=64x48 -f lavfi -i sine=d=0.2 ${args}`);
  for (const { kind, name } of targets) expect(detectMedia(await readHead(join(dir, name))), name).toBe(kind);
});

test('erased flash, UTF-16 text and arbitrary bytes after a sync word are not audio', async () => {
  expect(detectMedia(Buffer.alloc(4096, 0xff))).toBeUndefined();
  expect(detectMedia(Buffer.from('\ufeffBMW notes'.repeat(200), 'utf16le'))).toBeUndefined();
  const tailArbitrary = fc.uint8Array({ minLength: 4096, maxLength: 4096 });
  await fc.assert(
    fc.property(fc.constantFrom(0xfb, 0xf3, 0xf1), tailArbitrary, (secondByte, tail) => {
      expect(detectMedia(Buffer.from([0xff, secondByte, ...tail]))).toBeUndefined();
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a photo gets metadata, a thumbnail and a preview, regardless of its file name', async () => {
  const file = join(await createScratchDir(), '-i %03d: ü.m3u8');
  await copyFile(`${SAMPLES_DIR}/pic1/IMG_1054.JPG`, file);
  const { metadata, thumbnail, preview } = await describeFile(file);
  expect(metadata.streams).toMatchObject([{ codec_name: 'mjpeg', width: 1280, height: 960 }]);
  expect(JSON.stringify(metadata)).not.toContain('m3u8');
  expect(thumbnail.contentType).toBe('image/webp');
  expect(await listStreams(thumbnail)).toEqual(['webp 256x192']);
  expect(await listStreams(preview)).toEqual(['webp 1280x960']);
});

test('audio gets an MP3 preview, and its cover as the thumbnail', async () => {
  const withoutCover = await describeFile(`${SAMPLES_DIR}/audio2/deleted.ogg`);
  expect(withoutCover.thumbnail).toBeUndefined();
  expect(await listStreams(withoutCover.preview)).toEqual(['mp3']);

  const dir = await createScratchDir();
  await runFfmpeg(
    dir,
    `-i ${SAMPLES_DIR}/audio2/deleted.mp3 -i ${SAMPLES_DIR}/pic1/debian_logo.png -map 0 -map 1 -c copy a.mp3`,
  );
  const withCover = await describeFile(join(dir, 'a.mp3'));
  expect([withCover.thumbnail.contentType, withCover.preview.contentType]).toEqual(['image/webp', 'audio/mpeg']);
});

test('video that browsers cannot play, with odd dimensions and surround sound, becomes H.264 and AAC', async () => {
  const dir = await createScratchDir();
  await runFfmpeg(dir, '-f lavfi -i testsrc=d=0.5:s=321x241 -f lavfi -i sine=d=0.5 -ac 6 -c:v ffv1 -c:a flac a.mkv');
  const { thumbnail, preview } = await describeFile(join(dir, 'a.mkv'));
  expect(await listStreams(thumbnail)).toEqual(['webp 256x192']);
  expect(await listStreams(preview)).toEqual(['h264 322x242', 'aac']);
});

test('describeMedia throws a permanent error for a truncated file', async () => {
  const file = join(await createScratchDir(), 'truncated');
  for (const source of ['pic1/debian.png', 'pic1/IMG_1054.JPG', 'audio1/debian.ogg', 'movie2/movie-hello.mp4']) {
    await writeFile(file, (await readFile(join(SAMPLES_DIR, source))).subarray(0, 60));
    await expect(describeFile(file), source).rejects.toMatchObject({ code: 'media_undecodable', kind: 'permanent' });
  }
});

test('a playlist opens no other file or URL, even if it starts with a media signature', async () => {
  const handleRequest = vi.fn((_, response) => response.end());
  const server = createServer(handleRequest);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const dir = await createScratchDir();
  await copyFile(`${SAMPLES_DIR}/audio2/deleted.wav`, join(dir, 'other.wav'));
  const url = `http://127.0.0.1:${server.address().port}/a.ts`;
  const playlists = [
    'ffconcat version 1.0\nfile other.wav\n',
    `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${url}\n`,
  ];
  for (const text of playlists.flatMap((playlist) => [playlist, `ID3\x03\0\0\0\0\0\0${playlist}`])) {
    await writeFile(join(dir, 'list.m3u8'), text);
    const unconfinedSandbox = await Sandbox.create({ kind: 'none' });
    await expect(describeFile(join(dir, 'list.m3u8'), { sandbox: unconfinedSandbox })).rejects.toMatchObject({
      code: 'media_undecodable',
    });
  }
  expect(handleRequest).not.toHaveBeenCalled();
});

test('describeMedia throws media_timed_out if ffprobe or ffmpeg exceeds timeoutMs', async () => {
  await expect(describeFile(`${SAMPLES_DIR}/movie2/movie-hello.avi`, { timeoutMs: 1 })).rejects.toMatchObject({
    code: 'media_timed_out',
  });
});

test('a missing ffmpeg and a full disk are retryable host errors', async () => {
  const expectedError = { code: 'media_tool_failed', kind: 'retryable' };
  const outputDir = await createScratchDir();
  await symlink('/dev/full', join(outputDir, 'preview.mp3'));
  await expect(describeFile(`${SAMPLES_DIR}/audio2/deleted.ogg`, { outputDir })).rejects.toMatchObject(expectedError);

  const binDir = await createScratchDir();
  for (const tool of ['/bin/sh', '/usr/bin/bwrap'].filter(existsSync))
    await symlink(tool, join(binDir, tool.split('/').pop()));
  vi.stubEnv('PATH', binDir);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(describeFile(`${SAMPLES_DIR}/audio2/deleted.ogg`)).rejects.toMatchObject(expectedError);
});
