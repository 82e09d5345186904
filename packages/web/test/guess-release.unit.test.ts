import { expect, test } from 'vitest';
import { guessRelease } from '../src/upload/guess-release.ts';

test.each([
  ['pinball-1.2.img.gz', 'pinball', '1.2'],
  ['godzilla_pro-1_10_0.Release.8G.sdcard.raw.zip', 'godzilla_pro', '1.10.0'],
  ['camera_v2.0-rc1.7z', 'camera', '2.0-rc1'],
  ['router-r42.bin', 'router', '42'],
  ['2024-11-19.img', '', '2024-11-19'],
  ['rk3399.img', '', ''],
  ['old.img', '', ''],
])('guessRelease(%s) returns product "%s" and version "%s"', (name, product, version) => {
  expect(guessRelease(name)).toEqual({ product, version });
});
