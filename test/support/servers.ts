import { randomUUID } from 'node:crypto';
import pg from 'pg';

// global-setup.ts sets these variables. The servers are shared, so each test file creates its own database and vhost.
const getPostgresUrl = () => process.env.FS_TEST_POSTGRES_URL;
const getAmqpUrl = () => process.env.FS_TEST_AMQP_URL;
const getManagementUrl = () => process.env.FS_TEST_MANAGEMENT_URL;

const generateUniqueName = () => `test_${randomUUID().replaceAll('-', '')}`;

function replaceUrlPath(baseUrl, name) {
  const url = new URL(baseUrl);
  url.pathname = `/${name}`;
  return url.href;
}

async function runAdminStatement(statement) {
  const client = new pg.Client(getPostgresUrl());
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

export async function createDatabase() {
  const name = generateUniqueName();
  await runAdminStatement(`create database ${name}`);
  return {
    url: replaceUrlPath(getPostgresUrl(), name),
    drop: () => runAdminStatement(`drop database ${name} with (force)`),
  };
}

/** Calls RabbitMQ's management API. */
export async function callBrokerManagementApi(method, path, body = undefined) {
  const { origin, username, password } = new URL(getManagementUrl());
  const response = await fetch(`${origin}/api/${path}`, {
    method,
    headers: { authorization: `Basic ${btoa(`${username}:${password}`)}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok)
    throw new Error(`RabbitMQ management request ${method} ${path} failed with status ${response.status}: ${text}`);
  return text === '' ? undefined : JSON.parse(text);
}

export async function createVhost() {
  const name = generateUniqueName();
  const fullPermissions = { configure: '.*', write: '.*', read: '.*' };
  await callBrokerManagementApi('PUT', `vhosts/${name}`);
  await callBrokerManagementApi('PUT', `permissions/${name}/${new URL(getAmqpUrl()).username}`, fullPermissions);
  return {
    name,
    url: replaceUrlPath(getAmqpUrl(), name),
    drop: () => callBrokerManagementApi('DELETE', `vhosts/${name}`),
  };
}
