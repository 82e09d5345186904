import { readFile } from 'node:fs/promises';
import { BlockList } from 'node:net';

/**
 * Returns the source addresses of requests from the container itself and from its host. Docker forwards the host's
 * connections to a published port from the address of the bridge, which is the container's default router: docker-proxy
 * connects from it, and without that proxy they are masqueraded to it. A connection from the LAN or from another
 * container keeps its source address.
 */
export async function loadHostPeerAllowlist(): Promise<BlockList> {
  const peers = new BlockList();
  peers.addSubnet('127.0.0.0', 8);
  peers.addAddress('::1', 'ipv6');
  for (const line of (await readFile('/proc/net/route', 'utf8')).split('\n')) {
    const [_interface, destination, routerAddressHex = '', , , , , mask] = line.trim().split(/\s+/);
    if (destination !== '00000000' || mask !== '00000000') continue;
    // The kernel prints the address as a hexadecimal integer in host byte order, which is little-endian.
    peers.addAddress(Buffer.from(routerAddressHex, 'hex').reverse().join('.'));
  }
  return peers;
}
