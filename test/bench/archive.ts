// npm run bench -- archive [small] [commits] [image=FIRST.tar,SECOND.tar]
// Times the archive package without the services. The CPU time is that of this process, and excludes Postgres.

import { randomBytes } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive } from '@firmstack/archive';
import { applyMigrations, openDatabase } from '@firmstack/database';
import { formatSize, hashBlake3 } from '@firmstack/model';
import { createContentFromFile } from '../../packages/archive/src/write/sources.ts';
import { createDatabase } from '../support/servers.ts';

const TAR_BLOCK_BYTES = 512;
const TAR_TYPE_REGULAR_FILE = 0x30;

const skipCatalogUpdate = async () => {};

async function timeOperation(label, operation) {
  const [startMs, initialCpuUsage] = [performance.now(), process.cpuUsage()];
  const result = await operation();
  const { user, system } = process.cpuUsage(initialCpuUsage);
  const formatSeconds = (ms) => (ms / 1000).toFixed(2).padStart(6);
  const peakRss = formatSize(process.resourceUsage().maxRSS * 1024);
  console.log(
    `${label.padEnd(44)}${formatSeconds(performance.now() - startMs)} s wall${formatSeconds((user + system) / 1000)} s CPU, peak RSS ${peakRss}`,
  );
  return result;
}

const createContent = (file, fileOffset, bytes) => ({
  blake3: hashBlake3(bytes),
  size: bytes.length,
  extents: [{ offset: 0, length: bytes.length, file, fileOffset }],
});

async function storeContents(archive, id, contents) {
  const writer = archive.createWriter();
  const entries = contents.map(({ blake3, size, path }, index) => ({
    path: path ?? `file ${index}`,
    type: 'file',
    size,
    status: 'ok',
    blake3,
  }));
  await timeOperation(`${id}: store ${contents.length} contents`, () => writer.addContents(contents));
  const snapshot = await timeOperation(`${id}: snapshot`, () => writer.addSnapshot(entries));
  const root = { kind: 'import', id, blobs: [], snapshots: [snapshot], record: null };
  await timeOperation(`${id}: verify and commit`, () => writer.commit(root, skipCatalogUpdate));
  console.log(`${id}: added ${formatSize(await archive.getAddedBytes('import', id))}`);
}

/** Returns the content of the tar `file` itself, followed by those of its regular members. */
async function listTarContents(file) {
  const { blake3, size } = await createContentFromFile(file);
  const contents = [{ blake3, size, path: '', extents: [{ offset: 0, length: size, file, fileOffset: 0 }] }];
  const descriptor = openSync(file, 'r');
  const readRange = (position, length) => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  };
  for (let offset = 0, header = readRange(0, TAR_BLOCK_BYTES); header[0]; header = readRange(offset, TAR_BLOCK_BYTES)) {
    const length = Number.parseInt(header.toString('latin1', 124, 136), 8);
    const path = header.toString('latin1', 0, 100).split('\0')[0];
    const dataOffset = offset + TAR_BLOCK_BYTES;
    if (header[156] === TAR_TYPE_REGULAR_FILE) {
      contents.push({ ...createContent(file, dataOffset, readRange(dataOffset, length)), path });
    }
    offset = dataOffset + Math.ceil(length / TAR_BLOCK_BYTES) * TAR_BLOCK_BYTES;
  }
  closeSync(descriptor);
  return contents;
}

const PARTS = {
  async small(archive, dir) {
    const file = join(dir, 'small');
    const blobs = Array.from({ length: 125_000 }, () => Buffer.from(randomBytes(64).toString('hex').repeat(8)));
    writeFileSync(file, Buffer.concat(blobs));
    const contents = blobs.splice(0).map((bytes, index) => createContent(file, index * bytes.length, bytes));
    await storeContents(archive, '1 KiB blobs', contents);
    await storeContents(archive, 'duplicate blobs', contents);
    await timeOperation('read 2,000 blobs sequentially', async () => {
      for (let index = 0; index < 2000; index++) await archive.readToBuffer(contents[(index * 7919) % 125_000].blake3);
    });
  },

  async commits(archive) {
    const commitSequentially = async () => {
      for (let commitIndex = 0; commitIndex < 125; commitIndex++) {
        const writer = archive.createWriter();
        const hash = await writer.addBytes(randomBytes(4096));
        const snapshot = await writer.addSnapshot([{ path: '', type: 'file', size: 4096, status: 'ok', blake3: hash }]);
        await writer.commit(
          { kind: 'import', id: hash, blobs: [hash], snapshots: [snapshot], record: null },
          skipCatalogUpdate,
        );
      }
    };
    await timeOperation('500 commits of 4 KiB by four writers', () =>
      Promise.all([commitSequentially(), commitSequentially(), commitSequentially(), commitSequentially()]),
    );
  },

  async image(archive, dir, commaSeparatedTarFiles) {
    for (const [index, tarFile] of commaSeparatedTarFiles.split(',').entries()) {
      const contents = await listTarContents(tarFile);
      await storeContents(archive, `release ${index + 1}`, contents);
      const label = `release ${index + 1}: restore ${formatSize(contents[0].size)}`;
      await timeOperation(label, () => archive.materialize(contents[0].blake3, join(dir, 'restored')));
    }
  },
};

for (const argument of process.argv.length > 2 ? process.argv.slice(2) : ['small', 'commits']) {
  const [partName, partArgument] = argument.split('=');
  const database = await createDatabase();
  const db = openDatabase(database.url);
  const dir = mkdtempSync(join(tmpdir(), 'firmstack-bench-'));
  try {
    await applyMigrations(db);
    const archive = await openArchive(db, { archive_dir: join(dir, 'archive') });
    await PARTS[partName](archive, dir, partArgument);
    if (!(await timeOperation('check', () => archive.check())).ok)
      throw new Error(`The archive check failed after the part "${partName}".`);
  } finally {
    await db.destroy();
    await database.drop();
    rmSync(dir, { recursive: true });
  }
}
