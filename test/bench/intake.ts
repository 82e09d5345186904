// npm run bench -- intake
// Compares the gateway's CPU time for receiving, hashing and syncing one large upload with that of a Node server that
// only pipes the request body to a file.
import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatSize } from '@firmstack/model';
import { execa } from 'execa';
import { readPeakRssBytes } from '../support/inputs.ts';
import { getElapsedSeconds, getMedian, readCpuSeconds } from './support/measurement.ts';
import { printResult } from './support/runner.ts';
import { runWithStack } from './support/stack.ts';

const ROUND_COUNT = 3;
const PIPE_SERVER_SOURCE = `
  const server = http.createServer(async (request, response) => {
    await stream.promises.pipeline(request, fs.createWriteStream(process.argv[1]));
    response.end();
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

await using dir = await mkdtempDisposable(join(tmpdir(), 'firmstack-bench-'));
const inputFile = join(dir.path, 'input');
await execa('sh', ['-c', 'head -c 2G /dev/urandom > "$0"', inputFile]);

async function timeUpload(pid, url) {
  await execa('sync');
  const [initialCpuSeconds, startMs] = [readCpuSeconds(pid), performance.now()];
  await execa('curl', ['-sS', '--noproxy', '*', '--fail-with-body', '-F', `f=@${inputFile}`, url]);
  return {
    cpuSeconds: readCpuSeconds(pid) - initialCpuSeconds,
    wallSeconds: getElapsedSeconds(startMs),
    peakRssBytes: await readPeakRssBytes(pid),
  };
}

/** For each server, a function that starts it and times one upload. */
const UPLOAD_TIMERS_BY_SERVER = {
  async 'raw pipe'() {
    const server = execa(process.execPath, ['-e', PIPE_SERVER_SOURCE, join(dir.path, 'output')], { reject: false });
    const port = Number(await once(server.stdout, 'data'));
    return timeUpload(server.pid, `http://127.0.0.1:${port}`).finally(() => server.kill());
  },
  gateway: () =>
    runWithStack({ services: ['gateway'] }, (stack) =>
      timeUpload(stack.servicesByName.gateway.pid, `${stack.url}/upload`),
    ),
};

const runsByServer = { 'raw pipe': [], gateway: [] };
for (let round = 0; round < ROUND_COUNT; round++)
  for (const serverName in UPLOAD_TIMERS_BY_SERVER)
    runsByServer[serverName].push(await UPLOAD_TIMERS_BY_SERVER[serverName]());

console.log(`2 GiB of random bytes, median of ${ROUND_COUNT}`);
for (const serverName in UPLOAD_TIMERS_BY_SERVER) {
  const [cpuSeconds, wallSeconds, peakRssBytes] = ['cpuSeconds', 'wallSeconds', 'peakRssBytes'].map((field) =>
    getMedian(runsByServer[serverName], field),
  );
  printResult(
    serverName,
    `${cpuSeconds.toFixed(2)} s CPU, ${wallSeconds.toFixed(2)} s wall, peak RSS ${formatSize(peakRssBytes)}`,
  );
}
const cpuRatio = getMedian(runsByServer.gateway, 'cpuSeconds') / getMedian(runsByServer['raw pipe'], 'cpuSeconds');
printResult('result', `${cpuRatio.toFixed(2)} times the CPU time (target 2.5 at most)`);
