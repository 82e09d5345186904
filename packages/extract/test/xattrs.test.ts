import { hashBlake3 } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createExtImage, runCommand } from '../../../test/support/images.ts';
import { createSquashfsScript } from './fixtures/device-images.ts';
import { createTar } from './fixtures/disks-and-archives.ts';
import { createYaffs2Chunks } from './fixtures/synthetic-images.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { buildImage } from './support/root-filesystem.ts';

const CAPABILITY_HEX = `0100000200200000${'00'.repeat(12)}`;
const ACL_HEX = '02000000 01000600ffffffff 02000400e8030000 04000400ffffffff 10000400ffffffff 20000000ffffffff';
const ACL_TEXT = 'user::rw-,user:1000:r--,group::r--,mask::r--,other::---';
const SELINUX_LABEL = 'u:object_r:system_file:s0';
const LONG_VALUE = 'long '.repeat(60);

const TREE = {
  'bin/ping': { data: Buffer.from('ping') },
  'bin/ping6': { hardLink: 'bin/ping' },
  'bin/sh': { target: 'ping' },
  'dev/console': { mknodArgs: 'c 5 1' },
  'dev/initctl': { mknodArgs: 'p' },
  'etc/config': { data: Buffer.from('config') },
  'etc/plain': { data: Buffer.from('plain') },
};
const SELINUX_XATTRS = { 'security.selinux': SELINUX_LABEL };
const PING_XATTRS = { ...SELINUX_XATTRS, 'security.capability': `0x${CAPABILITY_HEX}`, 'user.shared': LONG_VALUE };
const EXPECTED_XATTRS = {
  bin: SELINUX_XATTRS,
  'bin/ping': PING_XATTRS,
  'bin/ping6': PING_XATTRS,
  'bin/sh': SELINUX_XATTRS,
  'dev/console': SELINUX_XATTRS,
  'dev/initctl': SELINUX_XATTRS,
  'etc/config': { 'user.a=b c': 'text', 'trusted.origin': 'vendor', 'user.shared': LONG_VALUE },
};

/** Returns a command for `buildImage` that sets `attributes`, each of which is `[path, name, value]`. */
function createSetXattrsCommand(attributes) {
  const calls = attributes.map(
    ([path, name, value]) =>
      `os.setxattr("root/${path}", "${name}", bytes.fromhex("${Buffer.from(value).toString('hex')}"), follow_symlinks=False)`,
  );
  return `/usr/bin/python3 -c 'import os; ${calls.join('; ')}'`;
}

const decodeHex = (text) => Buffer.from(text.replace(/^0x| /g, ''), 'hex');
const toStoredValue = (text) => (text === SELINUX_LABEL ? `${text}\0` : text.startsWith('0x') ? decodeHex(text) : text);
const SET_XATTRS_COMMAND = createSetXattrsCommand(
  Object.entries(EXPECTED_XATTRS).flatMap(([path, xattrs]) =>
    Object.entries(xattrs).map(([name, text]) => [path, name, toStoredValue(text)]),
  ),
);
const getXattrsByPath = ({ entries }) =>
  Object.fromEntries(entries.filter(({ xattrs }) => xattrs).map(({ path, xattrs }) => [path, xattrs]));

const BUILD_SCRIPTS = {
  'ext4, in the inode': 'mke2fs -q -t ext4 -I 1024 -O inline_data -d root image 4M',
  'ext2, in a block': 'mke2fs -q -t ext2 -I 128 -d root image 4M',
  squashfs: createSquashfsScript(''),
  'EROFS, inline': 'mkfs.erofs -x100 image root',
  'EROFS, shared': 'mkfs.erofs -x1 -zlz4 image root',
  'JFFS2, little-endian': 'mkfs.jffs2 -l --with-xattr --with-selinux --with-posix-acl -r root -o image',
  'JFFS2, big-endian': 'mkfs.jffs2 -b --with-xattr --with-selinux --with-posix-acl -r root -o image',
  'GNU tar': "tar --xattrs --xattrs-include='*' -cf image -C root .",
  bsdtar: 'bsdtar --format=pax --options=xattrheader=LIBARCHIVE -cf image -C root .',
};

test.for(Object.keys(BUILD_SCRIPTS))('%s reports the extended attributes of every file type', async (name) => {
  const result = await extractInput(await buildImage(TREE, `${SET_XATTRS_COMMAND}\n${BUILD_SCRIPTS[name]}`));
  expect(result.warnings).toEqual([]);
  expect(getXattrsByPath(result)).toEqual(EXPECTED_XATTRS);
  expect(result.readText('bin/ping')).toBe('ping');
});

test.for(Object.keys(BUILD_SCRIPTS).filter((name) => !/squashfs|bsdtar/.test(name)))(
  '%s reports a POSIX ACL as text',
  async (name) => {
    const setAclCommand = createSetXattrsCommand([['etc/config', 'system.posix_acl_access', decodeHex(ACL_HEX)]]);
    const result = await extractInput(await buildImage(TREE, `${setAclCommand}\n${BUILD_SCRIPTS[name]}`));
    expect(getXattrsByPath(result)).toEqual({ 'etc/config': { 'system.posix_acl_access': ACL_TEXT } });
  },
);

test.for(['squashfs', 'EROFS, inline', 'GNU tar'])(
  '%s reports the extended attributes of the root directory as header fields',
  async (name) => {
    const result = await extractInput(
      await buildImage(
        TREE,
        `${createSetXattrsCommand([['', 'security.selinux', SELINUX_LABEL]])}\n${BUILD_SCRIPTS[name]}`,
      ),
    );
    expect(result.getEntry('').header).toEqual({ 'root-xattr.security.selinux': SELINUX_LABEL });
  },
);

test('ext reads a value from an attribute inode, and records a large value as a hash', async () => {
  const values = { medium: 'm'.repeat(3000), large: 'l'.repeat(4097) };
  const tree = await createTree({ file: 'text', ...values });
  const image = createExtImage(`${tree}.img`, tree, { options: ['-b', '1024', '-O', 'ea_inode'] });
  for (const [name, value] of Object.entries(values))
    runCommand('debugfs', ['-w', '-R', `ea_set file user.${name} ${value}`, image]);
  expect((await extractInput(image)).getEntry('file').xattrs).toEqual({
    'user.medium': values.medium,
    'user.large': `blake3:${hashBlake3(values.large)}`,
  });
});

test('a file with a corrupt attribute block is damaged and keeps its content', async () => {
  const image = await buildImage(TREE, `${SET_XATTRS_COMMAND}\n${BUILD_SCRIPTS['ext2, in a block']}`);
  const blockOffset = image.indexOf('origin') & ~1023;
  const result = await extractInput(image.fill(0, blockOffset, blockOffset + 4));
  expect(result.warnings).toMatchObject([{ code: 'damaged', path: 'etc/config' }]);
  expect(result.readText('etc/config')).toBe('config');
});

test('EROFS expands a long name prefix', async () => {
  const image = await buildImage(
    TREE,
    `${createSetXattrsCommand([['etc/config', 'user.opaque', 'y']])}\n${BUILD_SCRIPTS['EROFS, inline']}`,
  );
  // mkfs.erofs writes long prefixes only from version 1.7. This appends a table of two prefixes after the last block.
  image[image.indexOf('opaque') - 3] = 0x81;
  image[1024 + 91] = 2;
  image.writeUInt32LE(image.length / 4, 1024 + 92);
  const table = Buffer.from('\x03\0\x01a.\0\0\0\x09\0\x04overlay.\0', 'latin1');
  expect((await extractInput(Buffer.concat([image, table]))).getEntry('etc/config').xattrs).toEqual({
    'trusted.overlay.opaque': 'y',
  });
});

test.for(['LE', 'BE'])(
  'YAFFS2 reports the extended attributes that follow an object header (%s)',
  async (byteOrder) => {
    const chunks = createYaffs2Chunks([{ id: 257, parent: 1, name: 'file', data: Buffer.from('text') }], byteOrder);
    const recordBytes = 4 + chunks[0].write(`security.selinux\0${SELINUX_LABEL}\0`, 516);
    chunks[0][`writeUInt32${byteOrder}`](recordBytes, 512);
    expect(getXattrsByPath(await extractInput(Buffer.concat(chunks)))).toEqual({ file: SELINUX_XATTRS });
  },
);

test.for([
  ['RHT.security.selinux:', SELINUX_LABEL, SELINUX_XATTRS],
  ['SCHILY.xattr.user.global', 'all', { 'user.global': 'all' }],
  ['SCHILY.acl.access:', ACL_TEXT.replaceAll(',', '\n'), { 'system.posix_acl_access': ACL_TEXT }],
  [
    'SCHILY.acl.default:',
    'user::rw-\ngroup::r--\nother::---\nuser:pi:r--:1000\nmask::r--',
    { 'system.posix_acl_default': ACL_TEXT },
  ],
  ['SCHILY.acl.access:', 'user::rw-\ngroup::r--\nother::r--\n', undefined],
])('tar normalizes the pax record %s (%#)', async ([key, value, expected]) => {
  const result = await extractInput(
    createTar(await createTree({ file: 'text' }), '--format=pax', `--pax-option=${key}=${value}`),
  );
  expect(result.getEntry('file').xattrs).toEqual(expected);
});
