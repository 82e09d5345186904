// npm run bench -- extraction [--only disk,squashfs,targz,storage,scaling,empty] [--tiny] [--peer-timeout SECONDS]
//                             [--unblob PATH] [--binwalk PATH] [--restic PATH]
// Times imports without analysis, from the start of the upload to the state `completed`. Each import starts with an
// empty archive, so nothing is reused. The peers, which are the third-party tools unblob, binwalk and restic, are
// looked up in PATH by default, and so are their dependencies, such as 7z and sasquatch. --tiny is a smoke test with
// small inputs.
import { createReadStream, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Blake3Hasher, formatSize, GiB, MiB } from '@firmstack/model';
import { measureDiskUsageSync } from '@firmstack/runtime/disk-usage';
import { execa } from 'execa';
import { runCommand } from '../support/images.ts';
import { createCardImage, createFlatTar, createRootTree, createUpdatedRootTree } from './extraction/inputs.ts';
import { countFiles, EXTRACTOR_ARGUMENT_BUILDERS, measureResticGrowth, timeExtractor } from './extraction/peers.ts';
import { getElapsedSeconds, getMedian } from './support/measurement.ts';
import { printResult, runParts } from './support/runner.ts';
import { clearArchive, runWithStack } from './support/stack.ts';

const { values: options } = parseArgs({
  options: {
    only: { type: 'string' },
    tiny: { type: 'boolean', default: false },
    'peer-timeout': { type: 'string', default: '60' },
    unblob: { type: 'string', default: 'unblob' },
    binwalk: { type: 'string', default: 'binwalk' },
    restic: { type: 'string', default: 'restic' },
  },
});

const ROUND_COUNT = options.tiny ? 1 : 3;
const NO_ANALYSIS_STACK_OPTIONS = { services: ['gateway', 'preparation'] };

const workingDir = mkdtempSync(join(tmpdir(), 'firmstack-bench-'));
const resolveWorkingPath = (name) => join(workingDir, name);

function memoize(computeValue) {
  let value;
  return () => (value ??= computeValue());
}

const rootPartitionBytes = options.tiny ? 16 * MiB : 512 * MiB;
const getRootDir = memoize(() => createRootTree(resolveWorkingPath('root'), options));
const getCardImage = memoize(async () =>
  createCardImage(resolveWorkingPath('card.img'), await getRootDir(), { rootPartitionBytes }),
);

/** Uploads `file` with curl, and times its import and then the listing of its files. */
async function timeImport(stack, file) {
  await execa('sync');
  const startMs = performance.now();
  const uploadUrl = `${stack.url}/upload?analyze=none`;
  const { stdout } = await execa('curl', ['-sS', '--noproxy', '*', '--fail-with-body', '-F', `f=@${file}`, uploadUrl]);
  const uploadSeconds = getElapsedSeconds(startMs);
  // Polling the database takes less CPU time from the import than polling the API.
  await stack.waitUntilIdle({ timeoutMs: 3_600_000 });
  const { id, warnings } = await stack.waitForImport(JSON.parse(stdout).accepted[0].id, 'completed');
  const seconds = getElapsedSeconds(startMs);
  const listingStartMs = performance.now();
  const entries = await stack.listItems('listFiles', { id, limit: 1000 });
  const fileCount = entries.filter(({ type }) => type === 'file').length;
  return {
    id,
    seconds,
    secondsAfterUpload: seconds - uploadSeconds,
    listingSeconds: getElapsedSeconds(listingStartMs),
    summary: `${seconds.toFixed(2)} s (${uploadSeconds.toFixed(2)} s to upload), ${fileCount} files, ${warnings.length} warnings`,
  };
}

/**
 * Alternates Firmstack and the peers, because a shared machine's speed drifts. A peer that timed out runs only once.
 */
async function runAlternatingRounds(stack, file) {
  const inputFileCount = countFiles(await getRootDir());
  const timeoutMs = 1000 * Number(options['peer-timeout']);
  const firmstackRuns = [];
  const runsByPeer = new Map(Object.keys(EXTRACTOR_ARGUMENT_BUILDERS).map((name) => [name, []]));
  for (let round = 0; round < ROUND_COUNT; round++) {
    await clearArchive(stack);
    firmstackRuns.push(await timeImport(stack, file));
    printResult('Firmstack', firmstackRuns.at(-1).summary);
    for (const [name, peerRuns] of runsByPeer) {
      if (peerRuns[0]?.timedOut) continue;
      const result = await timeExtractor(name, file, { executable: options[name], workingDir, timeoutMs });
      const isComparable = result && (result.timedOut || result.fileCount >= inputFileCount / 2);
      if (result && !isComparable) printResult(name, 'excluded: it extracted fewer than half of the files');
      if (isComparable) peerRuns.push(result);
      else runsByPeer.delete(name);
    }
  }
  return { firmstackRuns, runsByPeer };
}

async function compareWithPeers(file, targetSpeedup) {
  printResult('input', formatSize(statSync(file).size));
  const { coldRun, firmstackRuns, runsByPeer } = await runWithStack(NO_ANALYSIS_STACK_OPTIONS, async (stack) => {
    const coldRun = await timeImport(stack, file);
    printResult('Firmstack, first after a start', coldRun.summary);
    return { coldRun, ...(await runAlternatingRounds(stack, file)) };
  });
  const [fastestPeer] = [...runsByPeer].sort(([, a], [, b]) => getMedian(a, 'seconds') - getMedian(b, 'seconds'));
  if (!fastestPeer) return;
  const [peerName, peerRuns] = fastestPeer;
  const formatSpeedup = (seconds) =>
    `${peerRuns[0].timedOut ? 'over ' : ''}${(getMedian(peerRuns, 'seconds') / seconds).toFixed(1)}`;
  const totalSpeedup = formatSpeedup(getMedian(firmstackRuns, 'seconds'));
  const speedupAfterUpload = formatSpeedup(getMedian(firmstackRuns, 'secondsAfterUpload'));
  printResult(
    'result',
    `median ${totalSpeedup} times as fast as ${peerName}, ${speedupAfterUpload} excluding the upload (target ${targetSpeedup})`,
  );
  printResult('first after a start', `${formatSpeedup(coldRun.seconds)} times as fast`);
}

async function hashStream(stream) {
  const hasher = new Blake3Hasher();
  for await (const chunk of stream) hasher.update(Buffer.from(chunk));
  return hasher.digest('hex');
}

/** Returns the sum of the peak RSS of a process and of its running descendants. */
function readProcessTreePeakRssBytes(pid) {
  const peakRssBytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024;
  const childPids = readdirSync(`/proc/${pid}/task`).flatMap(
    (threadId) => readFileSync(`/proc/${pid}/task/${threadId}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return childPids.reduce((sum, childPid) => sum + readProcessTreePeakRssBytes(childPid), peakRssBytes);
}

const PARTS = {
  disk: async () => compareWithPeers(await getCardImage(), 3),

  async squashfs() {
    const image = resolveWorkingPath('root.squashfs');
    runCommand('mksquashfs', [await getRootDir(), image, '-comp', 'xz', '-quiet', '-no-progress']);
    await compareWithPeers(image, 2);
  },

  async targz() {
    const tarFile = resolveWorkingPath('root.tar.gz');
    runCommand('tar', ['-czf', tarFile, '-C', await getRootDir(), '.']);
    await compareWithPeers(tarFile, 2);
  },

  async storage() {
    const updatedDir = resolveWorkingPath('updated');
    const changedPackages = await createUpdatedRootTree(updatedDir, await getRootDir(), options);
    printResult('packages changed', changedPackages.join(' ') || 'none; the image is rebuilt from the same files');
    const images = [
      await getCardImage(),
      createCardImage(resolveWorkingPath('updated.img'), updatedDir, { rootPartitionBytes }),
    ];
    const firmstackBytes = await runWithStack(NO_ANALYSIS_STACK_OPTIONS, async (stack) => {
      const addedBytes = [];
      for (const image of images) {
        const { id } = await timeImport(stack, image);
        addedBytes.push(measureDiskUsageSync(join(stack.dataDir, 'archive')) - (addedBytes[0] ?? 0));
        const restoredHash = await hashStream((await stack.client.fetch('getOriginal', { id })).body);
        if (restoredHash !== (await hashStream(createReadStream(image)))) {
          throw new Error(`The downloaded original of import ${id} differs from ${image}.`);
        }
      }
      return addedBytes;
    });
    printResult('Firmstack', `${firmstackBytes.map(formatSize).join(' + ')}, both restored byte for byte`);
    const resticBytes = await measureResticGrowth(images, {
      executable: options.restic,
      repositoryDir: resolveWorkingPath('restic'),
    });
    printResult('restic', resticBytes?.map(formatSize).join(' + ') ?? 'not found: pass its path with --restic');
    if (!resticBytes) return;
    const ratio = (firmstackBytes[1] / resticBytes[1]).toFixed(2);
    printResult('result', `the second release adds ${ratio} times as many bytes as in restic (target 0.5)`);
  },

  async scaling() {
    const runs = [];
    for (const fileCount of options.tiny ? [66, 655] : [6554, 65_537]) {
      const run = await runWithStack(NO_ANALYSIS_STACK_OPTIONS, (stack) =>
        timeImport(stack, createFlatTar(resolveWorkingPath(`flat-${fileCount}.tar`), fileCount)),
      );
      printResult(
        `${fileCount} files in one directory`,
        `${run.summary}, listed in ${run.listingSeconds.toFixed(2)} s`,
      );
      runs.push(run);
    }
    const formatRatio = (field) => (runs[1][field] / runs[0][field]).toFixed(1);
    printResult(
      'result',
      `ten times the files take ${formatRatio('seconds')} times as long to import and ${formatRatio('listingSeconds')} to list (target 12)`,
    );
  },

  async empty() {
    const cardBytes = options.tiny ? GiB / 2 : 64e9;
    const image = createCardImage(resolveWorkingPath('empty.img'), await getRootDir(), {
      rootPartitionBytes,
      cardBytes,
    });
    printResult('input', `${formatSize(cardBytes)}, of which ${formatSize(measureDiskUsageSync(image))} allocated`);
    await runWithStack(NO_ANALYSIS_STACK_OPTIONS, async (stack) => {
      let peakScratchBytes = 0;
      async function sampleScratchUsage() {
        const { stdout } = await execa('du', ['-sB1', join(stack.dataDir, 'scratch')], { reject: false });
        peakScratchBytes = Math.max(peakScratchBytes, Number.parseInt(stdout, 10) || 0);
      }
      const samplingTimer = setInterval(() => void sampleScratchUsage(), 250);
      const { summary } = await timeImport(stack, image).finally(() => clearInterval(samplingTimer));
      printResult('Firmstack', summary);
      const [gatewayRss, preparationRss] = ['gateway', 'preparation'].map((name) =>
        formatSize(readProcessTreePeakRssBytes(stack.servicesByName[name].pid)),
      );
      printResult('peak RSS', `gateway ${gatewayRss}; preparation and its parser ${preparationRss} (target 500 MB)`);
      printResult('peak scratch', `${formatSize(peakScratchBytes)}, sampled every 250 ms`);
    });
  },
};

try {
  await runParts(PARTS, options.only);
} finally {
  rmSync(workingDir, { recursive: true, force: true });
}
