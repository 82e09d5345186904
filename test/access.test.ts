import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { routes } from '@firmstack/api';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { canCreateHosts, createHost } from './support/hosts.ts';
import { runCommand } from './support/images.ts';
import { createRandomUpload } from './support/inputs.ts';
import { postFiles } from './support/requests.ts';
import { startTestStack } from './support/stack.ts';

/** Returns the HTTP status of a request with this Host header. Uses curl, because `fetch` cannot set that header. */
const getStatusWithHostHeader = async (url, host, ...args) =>
  Number(
    (await execa('curl', ['-s', '-o', '/dev/null', '-w', '%{http_code}', '-H', `Host: ${host}`, ...args, url])).stdout,
  );

test('a gateway on loopback requires no token, and rejects a foreign Host or Origin header', async () => {
  const { url } = await startTestStack({ services: ['gateway'] });
  expect(await getStatusWithHostHeader(`${url}/api/imports`, 'localhost:8080')).toBe(200);
  expect(await getStatusWithHostHeader(`${url}/api/imports`, '127.0.0.1.example.com')).toBe(403);
  const getUploadStatus = async (origin) =>
    (await postFiles(`${url}/upload`, [createRandomUpload()], { headers: { origin } })).status;
  expect([
    await getUploadStatus(url),
    await getUploadStatus('http://example.com'),
    await getUploadStatus('http://127.0.0.1:1'),
    await getUploadStatus('null'),
  ]).toEqual([202, 403, 403, 403]);
});

test('a gateway published beyond loopback requires the generated token on every non-public route, and never logs it', async () => {
  const stack = await startTestStack({
    services: ['gateway'],
    settings: { published_host: '0.0.0.0', read_token: 'only-reading' },
  });
  const tokenFile = join(stack.dataDir, 'token');
  const token = (await readFile(tokenFile, 'utf8')).trim();
  expect((await stat(tokenFile)).mode & 0o777).toBe(0o600);
  const getStatus = async (method, path, headers = {}) => {
    const response = await fetch(stack.url + path.replace(/\{\w+\}/g, 'x'), { method, headers });
    await response.body?.cancel();
    return response.status;
  };

  expect(Object.keys(routes).filter((name) => routes[name].isPublic)).toEqual(['health', 'ready', 'signIn', 'signOut']);
  for (const { method, path } of Object.values(routes).filter(({ isPublic }) => !isPublic)) {
    expect([
      path,
      await getStatus(method, path),
      await getStatus(method, path, { authorization: 'Bearer wrong' }),
    ]).toEqual([path, 401, 401]);
    const readerStatus = await getStatus(method, path, { authorization: 'Bearer only-reading' });
    expect([path, readerStatus === 403]).toEqual([path, method !== 'GET']);
  }
  expect(await getStatus('GET', '/api/imports', { authorization: `Bearer ${token}` })).toBe(200);

  await expect(stack.call('signIn', { token: 'wrong' })).rejects.toMatchObject({ status: 401 });
  const cookie = (await stack.client.fetch('signIn', { token })).headers.get('set-cookie');
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect(cookie).not.toContain(token);
  const sessionHeaders = { cookie: cookie.split(';')[0] };
  expect(await getStatus('POST', '/api/maintenance/check', sessionHeaders)).toBe(200);
  expect(await getStatus('POST', '/api/maintenance/check', { ...sessionHeaders, origin: 'http://127.0.0.1:1' })).toBe(
    403,
  );

  await stack.startService('gateway');
  expect(await getStatus('GET', '/api/imports', sessionHeaders)).toBe(200);
  expect(JSON.stringify(stack.processes.map(({ logs }) => logs))).not.toContain(token);
});

test("a container published on loopback requires a token from every address except its own and its default router's", async (context) => {
  context.skip(!canCreateHosts, 'This user cannot create network and mount namespaces.');
  const stack = await startTestStack({ services: [], settings: { host: '0.0.0.0', published_host: '127.0.0.1' } });
  // A network namespace on the first test subnet stands in for another container.
  const container = await createHost(0, stack.dataDir);
  onTestFinished(container.remove);
  const settings = {
    database_url: await container.startRelay(stack.settings.database_url),
    amqp_url: await container.startRelay(stack.settings.amqp_url),
  };
  const routerAddress = new URL(settings.database_url).hostname;
  const containerAddress = routerAddress.replace(/1$/, '2');
  const neighborAddress = routerAddress.replace(/1$/, '99');
  const runIp = (command) => runCommand('ip', command.split(' '));
  runIp(`-netns ${container.name} link set lo up`);
  runIp(`-netns ${container.name} route add default via ${routerAddress}`);
  runIp(`address add ${neighborAddress}/32 dev ${container.name}`);
  const { pid, url } = await stack.startService('gateway', settings, { wrapper: container.wrapper });
  const token = (await readFile(`/proc/${pid}/root${stack.dataDir}/token`, 'utf8')).trim();

  const getStatus = (sourceAddress, host, ...args) =>
    getStatusWithHostHeader(
      `${url.replace('127.0.0.1', containerAddress)}/api/imports`,
      host,
      '--interface',
      sourceAddress,
      ...args,
    );
  expect(await getStatus(routerAddress, 'localhost')).toBe(200);
  expect(await getStatus(routerAddress, 'example.com')).toBe(403);
  expect(await getStatus(neighborAddress, 'localhost', '-H', `X-Forwarded-For: ${routerAddress}`)).toBe(401);
  expect(await getStatus(neighborAddress, 'example.com', '-H', `Authorization: Bearer ${token}`)).toBe(200);
  const { stdout } = await execa('nsenter', [`--net=/run/netns/${container.name}`, 'curl', '-s', `${url}/api/info`]);
  expect(JSON.parse(stdout)).toMatchObject({ access: 'full', token_required: false });
});
