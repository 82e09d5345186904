import { readFileSync } from 'node:fs';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createDiskImage, createEmptyImage, runCommand } from '../../../../test/support/images.ts';
import { createLuksImage, createSmallExtImage, PASSPHRASE } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

const secret = generateRandomBytes(200 * KiB, 1);
const encryptorsByFormat = {
  luks1(image, options) {
    const volume = createEmptyImage(`${image}.luks`, 4 * MiB);
    const formatArgs = ['luksFormat', '-q', '--type=luks1', '--pbkdf-force-iterations=1000', '--key-file=-'];
    runCommand('cryptsetup', [...formatArgs, ...options.split(' '), volume], { input: PASSPHRASE });
    const targetArgs = ['--target-image-opts', `driver=luks,key-secret=key,file.filename=${volume}`];
    runCommand('qemu-img', ['convert', '-n', '--object', `secret,id=key,data=${PASSPHRASE}`, image, ...targetArgs]);
    return volume;
  },
  luks2: (image, options) => createLuksImage(image, ...options.split(' ')),
};

test.each([
  ['luks1', '--cipher aes-xts-plain64'],
  ['luks2', '--cipher aes-cbc-essiv:sha256'],
  ['luks2', '--sector-size 4096 --key-size 256'],
  ['luks2', '--pbkdf argon2id --pbkdf-force-iterations 4 --pbkdf-memory 1024'],
])('decrypts %s with %s if one of the keys matches', async (format, options) => {
  const luksKeys = [Buffer.from('wrong'), Buffer.from(`${PASSPHRASE}\n`)];
  const result = await extractInput(
    encryptorsByFormat[format](createSmallExtImage(await createTree({ secret })), options),
    {
      luksKeys,
    },
  );
  expect([result.warnings, result.getEntry('').format, result.getEntry('secret').blake3]).toEqual([
    [],
    format,
    hashBlake3(secret),
  ]);
});

test('marks a volume as locked if no key matches, and reads the other partitions', async () => {
  const lockedVolume = createLuksImage(createSmallExtImage(await createTree({ secret })));
  const disk = createDiskImage(`${lockedVolume}.disk`, [
    lockedVolume,
    createSmallExtImage(await createTree({ plain: 'text' })),
  ]);
  const result = await extractInput(disk, { luksKeys: [Buffer.from('wrong')] });
  expect([result.getEntry('partition1').status, result.readText('partition2/plain')]).toEqual(['locked', 'text']);
  expect(result.containers).toMatchObject([{ path: '', complete: false }]);
});

test('marks a LUKS2 volume with modified metadata as damaged, although the secondary header yields the key', async () => {
  const image = readFileSync(createLuksImage(createSmallExtImage(await createTree({ a: 'text' }))));
  image.write('"iv_tweak":"8"', image.indexOf('"iv_tweak":"0"'));
  const result = await extractInput(image, { luksKeys: [PASSPHRASE] });
  expect([result.getEntry('').status, result.paths]).toEqual(['damaged', []]);
});
