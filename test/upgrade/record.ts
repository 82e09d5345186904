// Usage: node test/upgrade/record.ts CHECKOUT OUTPUT.tar.zst
// Records the stored data and API responses of a released version, as a fixture for released-data.test.ts. CHECKOUT is
// a checkout of that version with its packages installed; `startStack` and `until` are its exports. Requires the
// FS_TEST_* servers and pg_dump. Run it under `unshare --uts` with a generic host name, which the fixture records.
import { mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { hashBlake3 } from '@firmstack/model';
import { runCommand, writeTree } from '../support/images.ts';
import { NOTE_TOOL } from './fixture.ts';

const [checkout, outputFile] = process.argv.slice(2).map((path) => resolve(path));
const { startStack, until } = await import(join(checkout, 'test/support/stack.ts'));

await using temporaryDirectory = await mkdtempDisposable(join(tmpdir(), 'firmstack-record-'));
const inputDirectory = writeTree(join(temporaryDirectory.path, 'inputs'), {});

function createTar(name, files) {
  const directory = writeTree(join(temporaryDirectory.path, `${name}.tree`), files);
  runCommand('tar', ['-cf', join(inputDirectory, name), '--sort=name', '--owner=0', '--group=0', '-C', directory, '.']);
  return join(inputDirectory, name);
}

function compileGame(build) {
  const file = join(temporaryDirectory.path, `game-${build}`);
  runCommand('gcc', ['-O1', '-s', `-DBUILD=${build}`, join(import.meta.dirname, '../fixtures/pinball.c'), '-o', file]);
  return readFile(file);
}

/** Creates a flash dump: a boot loader that matches no format, followed by a compressed file system. */
async function createFlashDump(name, bootLoader) {
  const rootfs = runCommand('gzip', ['-nc', createTar('rootfs.tar', { 'etc/version': '1\n' })]);
  await writeFile(join(inputDirectory, name), Buffer.concat([Buffer.from(bootLoader.padEnd(4096, '\0')), rootfs]));
  return join(inputDirectory, name);
}

const picture = runCommand('ffmpeg', ['-f', 'lavfi', '-i', 'color=red:8x8', '-frames:v', '1', '-f', 'apng', '-']);
const tarPathsByBuild = {};
for (const build of [1, 2, 3, 4]) {
  const files = { 'opt/game': await compileGame(build), 'opt/rules': `rules ${build}\n`, 'opt/logo': picture };
  tarPathsByBuild[build] = createTar(`pinball-${build}.tar`, files);
}
const createLabels = (build) => ({ product: 'pinball', version: String(build), media: true });
const truncated = (await readFile(createTar('logs.tar', { a: 'a', b: 'b'.repeat(20_000) }))).subarray(0, 10_000);
// Thumb: movs r0, #42; bx lr, at 0x08000000.
const intelHex = ':020000040800F2\n:040000002A207047FB\n:00000001FF\n';

const stack = await startStack({ settings: { tools: { note: NOTE_TOOL }, analysis_workers: 1 } });
try {
  const imports = {
    first: await stack.import(tarPathsByBuild[1], createLabels(1)),
    second: await stack.import(tarPathsByBuild[2], createLabels(2)),
    truncated: await stack.import({ name: 'logs.tar', bytes: truncated }),
    olderFlash: await stack.import(await createFlashDump('flash-1.bin', 'U-Boot bootdelay=1')),
    newerFlash: await stack.import(await createFlashDump('flash-2.bin', 'U-Boot bootdelay=2')),
    hex: await stack.import(
      { name: 'lock.hex', bytes: intelHex },
      { language: 'ARM:LE:32:Cortex', base_address: '0x08000000' },
    ),
  };
  await until(async () => (await stack.query("select from comparisons where key like 'functions%'")).length > 0);
  await stack.idle();
  const [{ analysis_id }] = await stack.list('listPrograms', { id: imports.second.id });
  const [{ function: scoreFunction }] = (await stack.call('search', { q: 'Ball drained', version: '2' })).items;
  await stack.call('nameFunction', {
    id: analysis_id,
    address: scoreFunction.address,
    name: 'score',
    note: 'Jackpot: 7500',
  });
  const job = await stack.waitForJob((await stack.call('submitJob', { tool: 'note', input: imports.first.id })).id);

  const responses = [];
  const downloads = [];
  async function recordResponse(route, input) {
    const response = await stack.call(route, input);
    responses.push({ route, input, response });
    return response;
  }
  const recordDownload = async (route, input) =>
    downloads.push({ route, input, blake3: hashBlake3(await stack.bytes(route, input)) });
  for (const { id } of Object.values(imports)) {
    await recordDownload('getOriginal', { id });
    for (const entry of (await recordResponse('listFiles', { id })).items) {
      if (entry.blake3) await recordDownload('getBlob', { blake3: entry.blake3 });
      if (entry.media) await recordDownload('getRendition', { id, blake3: entry.blake3, rendition: 'thumbnail' });
    }
    for (const program of (await recordResponse('listPrograms', { id })).items) {
      const analysis = { id: program.analysis_id };
      for (const route of ['getGzf', 'getSource', 'exportNames']) await recordDownload(route, analysis);
      for (const { address } of (await recordResponse('listFunctions', analysis)).items) {
        await recordResponse('getFunction', { ...analysis, address });
      }
    }
  }
  await recordResponse('getJob', { id: job.id });
  for (const file of (await recordResponse('listJobFiles', { id: job.id })).items) {
    await recordDownload('getBlob', { blake3: file.blake3 });
  }

  // In version 7464d13, reextractImport deletes the stages of every other import.
  const reextracted = await stack.import({ name: 'notes.txt', bytes: 'notes\n' });
  await stack.call('reextractImport', { id: reextracted.id });
  await stack.waitFor(reextracted.id, 'completed');
  await stack.idle();

  await stack.service.analysis.stop();
  const awaitingAnalysis = await stack.upload(tarPathsByBuild[3], createLabels(3));
  await stack.waitFor(awaitingAnalysis, 'waiting_for_analysis');
  await stack.service.preparation.stop();
  const queued = {
    awaitingAnalysis,
    upload: await stack.upload(createTar('manual.tar', { 'manual.txt': 'Insert coin\n' })),
    job: (await stack.call('submitJob', { tool: 'note', input: imports.second.id })).id,
  };
  await stack.service.gateway.stop();

  const dump = runCommand('pg_dump', ['--inserts', '--no-owner', '--no-privileges', stack.settings.database_url]);
  writeTree(stack.dataDir, {
    // Lines that start with a backslash are commands for psql.
    'database.sql': dump.toString().replace(/^\\(un)?restrict .*$/gm, ''),
    'expected.json': JSON.stringify({ imports, queued, responses, downloads }),
    'next-release.tar': await readFile(tarPathsByBuild[4]),
  });
  const members = ['archive', 'spool', 'database.sql', 'expected.json', 'next-release.tar'];
  runCommand('tar', ['-cf', outputFile, '-I', 'zstd -19', '--owner=0', '--group=0', '-C', stack.dataDir, ...members]);
} finally {
  await stack.stop();
}
