import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

const composeFile = new URL('../../../docker-compose.yml', import.meta.url);
const { services, networks } = parse(await readFile(composeFile, 'utf8'), { merge: true });

const listNetworkPeers = (name) =>
  Object.keys(services).filter((peer) =>
    services[peer].networks?.some((network) => services[name].networks.includes(network)),
  );

test.each(['preparation', 'analysis'])(
  'the %s container shares a network with Postgres and RabbitMQ but not the gateway, and uses Landlock',
  (name) => {
    expect(listNetworkPeers(name).sort()).toEqual(['analysis', 'postgres', 'preparation', 'rabbitmq']);
    expect(services[name].networks.filter((network) => !networks[network]?.internal)).toEqual([]);
    expect(services[name].environment.FS_SANDBOX).toMatch(/:-landlock}$/);
  },
);

test('the gateway container shares a network with Postgres and RabbitMQ', () => {
  expect(listNetworkPeers('gateway').sort()).toEqual(['gateway', 'postgres', 'rabbitmq']);
});
