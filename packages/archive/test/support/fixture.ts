import { createCipheriv, randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openDatabase } from '@firmstack/database';
import { hashBlake3 } from '@firmstack/model';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { createDatabase } from '../../../../test/support/servers.ts';
import INDEX_DDL from '../../../database/src/migrations/001-archive.ts';
import { openArchive } from '../../src/index.ts';
import { locateObjects } from '../../src/queries/objects.ts';

/** Returns incompressible bytes that depend only on `seed`. */
export function generateRandomBytes(seed, length) {
  const key = Buffer.from(hashBlake3(String(seed)), 'hex');
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

export const noop = async () => {};
export const createRoot = (id, blobs, snapshots = []) => ({ kind: 'import', id, blobs, snapshots, record: { id } });
export const createFileEntry = (path, { blake3, size }) => ({ path, type: 'file', size, status: 'ok', blake3 });

export const createContent = (file, bytes, fileOffset = 0, length = bytes.length) => ({
  blake3: hashBlake3(bytes.subarray(fileOffset, fileOffset + length)),
  size: length,
  extents: [{ offset: 0, length, file, fileOffset }],
});

/**
 * Returns a function that creates a fixture with an empty archive. After each test, every archive that it created is
 * checked, both with its own index and with one rebuilt from its storage.
 */
export function useArchives() {
  let database;
  let adminDb;
  const pools = new Set();
  const fixtures = [];

  // A schema isolates as well as a database, and is much faster to create.
  async function createIndexSchema() {
    const schema = `s${randomUUID().replaceAll('-', '')}`;
    await adminDb.schema.createSchema(schema).execute();
    const url = `${database.url}?options=${encodeURIComponent(`-c search_path=${schema}`)}`;
    const db = openDatabase(url);
    pools.add(db);
    await db.executeQuery({ sql: INDEX_DDL, parameters: [], query: { kind: 'RawNode' }, queryId: { queryId: schema } });
    return { db, url };
  }

  beforeAll(async () => {
    database = await createDatabase();
    adminDb = openDatabase(database.url);
  });
  afterEach(async () => {
    try {
      for (const fixture of fixtures.splice(0)) {
        expect(await fixture.archive.check()).toMatchObject({ ok: true, damaged: [] });
        const { archive } = await fixture.openWithEmptyIndex();
        await archive.rebuild();
        expect(await archive.check()).toMatchObject({ ok: true, damaged: [] });
      }
    } finally {
      await Promise.all([...pools].map((db) => db.destroy()));
      pools.clear();
    }
  });
  afterAll(async () => {
    await adminDb.destroy();
    await database.drop();
  });

  async function openFixture(dir, settings) {
    const { db, url } = await createIndexSchema();
    const archive = await openArchive(db, settings);
    const locateObject = async (hash) => (await locateObjects(db, [hash])).get(hash);
    return {
      db,
      url,
      dir,
      settings,
      archive,
      locateObject,
      close: () => pools.delete(db) && db.destroy(),
      getPath: (name) => join(settings.archive_dir, name),
      openWithEmptyIndex: (settingOverrides = {}) => openFixture(dir, { ...settings, ...settingOverrides }),
      /** Opens the archive with an empty cache, as another process would. */
      reopenArchive: () => openArchive(db, settings),

      async createFile(bytes) {
        const file = join(dir, randomUUID());
        await writeFile(file, bytes);
        return file;
      },

      async storeBlobs(id, ...buffers) {
        const writer = archive.createWriter();
        const hashes = await Promise.all(buffers.map((bytes) => writer.addBytes(bytes)));
        await writer.commit(createRoot(id, hashes), noop);
        return hashes;
      },

      /** Stores `contents` and a snapshot of them as an import does, with the first content as the original. */
      async storeImage(id, contents) {
        const writer = archive.createWriter();
        await writer.addContents(contents);
        const snapshot = await writer.addSnapshot(
          contents.map((content, index) => createFileEntry(`f${index}`, content)),
        );
        await writer.commit(createRoot(id, [contents[0].blake3], [snapshot]), noop);
        return snapshot;
      },

      /** Flips a bit in the frame that contains the object `hash`. */
      async corruptObject(hash) {
        const { pack, frameOffset, frameLength } = await locateObject(hash);
        await flipBit(join(settings.archive_dir, pack), frameOffset + (frameLength >> 1));
      },
    };
  }

  return async function createFixture(settings = {}) {
    const dir = await createScratchDir();
    const fixture = await openFixture(dir, { archive_dir: join(dir, 'archive'), ...settings });
    fixtures.push(fixture);
    return fixture;
  };
}

/** Flips a bit of the byte at `position`. A negative `position` counts from the end. */
export async function flipBit(file, position) {
  const bytes = await readFile(file);
  bytes[position < 0 ? bytes.length + position : position] ^= 1;
  await writeFile(file, bytes);
}

/** Creates a tar-like image: each file follows a header and is padded to 512 bytes. `contents[0]` is the image. */
export async function createImage(fixture, files) {
  const buffers = files.flatMap((file, index) => [
    Buffer.from(`header ${index}`.padEnd(512, '\0')),
    file,
    Buffer.alloc(-file.length & 511),
  ]);
  const bytes = Buffer.concat(buffers);
  const path = await fixture.createFile(bytes);
  const contents = [createContent(path, bytes)];
  let position = 0;
  for (const [index, buffer] of buffers.entries()) {
    if (index % 3 === 1) contents.push(createContent(path, bytes, position, buffer.length));
    position += buffer.length;
  }
  return { bytes, path, contents, hash: contents[0].blake3 };
}
