import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { execa } from 'execa';

const runIpCommand = (command) =>
  execa('ip', command.split(' '), { env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` } });

export const canCreateHosts = !(await execa('unshare', ['--net', '--mount', 'true'], { reject: false })).failed;

/**
 * Simulates another host: a network namespace that is connected to this one by a veth pair, with an empty tmpfs at
 * `dataDir`. The addresses are in 198.18.0.0/15, which RFC 2544 reserves for tests.
 */
export async function createHost(hostIndex, dataDir) {
  const name = `fs${process.pid}-${hostIndex}`;
  const [localAddress, remoteAddress] = [1, 2].map((offset) => `198.18.${process.pid % 256}.${4 * hostIndex + offset}`);
  await runIpCommand(`netns add ${name}`);
  await runIpCommand(`link add name ${name} type veth peer name eth0 netns ${name}`);
  await runIpCommand(`address add ${localAddress}/30 dev ${name}`);
  await runIpCommand(`-netns ${name} address add ${remoteAddress}/30 dev eth0`);
  await runIpCommand(`link set ${name} up`);
  const setLinkState = (state) => runIpCommand(`-netns ${name} link set eth0 ${state}`);
  await setLinkState('up');

  const relays = [];
  const setupScript = `hostname ${name} && mount -t tmpfs tmpfs "$0" && exec "$@"`;
  return {
    name,
    wrapper: ['nsenter', `--net=/run/netns/${name}`, 'unshare', '--mount', '--uts', 'sh', '-c', setupScript, dataDir],
    /** Starts a TCP relay to the loopback server at `serverUrl`, and returns the URL for use in the namespace. */
    async startRelay(serverUrl) {
      const url = new URL(serverUrl);
      const port = Number(url.port);
      const relay = createServer({ noDelay: true }, (socket) =>
        pipeline(socket, connect({ port, host: '127.0.0.1', noDelay: true }), socket, () => {}),
      );
      await once(relay.listen(0, localAddress), 'listening');
      relays.push(relay);
      url.host = `${localAddress}:${relay.address().port}`;
      return url.href;
    },
    /** Simulates a network partition: packets are dropped, and connections are not closed. */
    disconnect: () => setLinkState('down'),
    reconnect: () => setLinkState('up'),
    async remove() {
      for (const relay of relays) relay.close();
      await runIpCommand(`link delete ${name}`);
      await runIpCommand(`netns delete ${name}`);
    },
  };
}
