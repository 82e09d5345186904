import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';

const readDeployFile = (name) => readFile(new URL(`../../deploy/${name}`, import.meta.url), 'utf8');

/** Provides Postgres and RabbitMQ. In order of preference: the FS_TEST_* URLs, containers, or a private stack. */
export default async function provideServers() {
  if (process.env.FS_TEST_POSTGRES_URL) return;
  const servers = await startContainers().catch(async (error) => {
    console.log(
      `Containers are unavailable, so the tests use a private Postgres and RabbitMQ (${error.message.split('\n')[0]}).`,
    );
    const { startTestServers } = await import('../../deploy/src/develop/test-servers.ts');
    return startTestServers();
  });
  return () => servers[Symbol.asyncDispose]();
}

/** Starts containers with the same images and settings as docker-compose.yml. */
async function startContainers() {
  const { GenericContainer, Wait } = await import('testcontainers');
  class LoopbackContainer extends GenericContainer {
    async beforeContainerCreated() {
      for (const binding of Object.values(this.hostConfig.PortBindings).flat()) binding.HostIp = '127.0.0.1';
    }
  }
  const password = randomBytes(24).toString('hex');
  await using containers = new AsyncDisposableStack();

  const postgres = containers.use(
    await new LoopbackContainer(process.env.POSTGRES_IMAGE ?? 'postgres:17')
      .withEnvironment({
        POSTGRES_USER: 'firmstack',
        POSTGRES_PASSWORD: password,
        POSTGRES_INITDB_ARGS: '--encoding=UTF8 --locale=C.UTF-8 --lc-collate=C',
      })
      .withCopyContentToContainer([{ content: await readDeployFile('postgres.conf'), target: '/etc/postgres.conf' }])
      .withCommand(['postgres', '-c', 'config_file=/etc/postgres.conf', '-c', 'listen_addresses=*'])
      .withExposedPorts(5432)
      .withWaitStrategy(Wait.forSuccessfulCommand('pg_isready --host 127.0.0.1'))
      .start(),
  );
  const brokerConfig = `${await readDeployFile('rabbitmq.conf')}\ndefault_user = firmstack\ndefault_pass = ${password}\n`;
  const rabbitmq = containers.use(
    await new LoopbackContainer(process.env.RABBITMQ_IMAGE ?? 'rabbitmq:4.1-management')
      .withCopyContentToContainer([{ content: brokerConfig, target: '/etc/rabbitmq/conf.d/90-firmstack.conf' }])
      .withExposedPorts(5672, 15672)
      .withWaitStrategy(Wait.forAll([Wait.forHttp('/', 15672), Wait.forListeningPorts()]))
      .withStartupTimeout(120_000)
      .start(),
  );

  const formatAuthority = (container, port) => `firmstack:${password}@127.0.0.1:${container.getMappedPort(port)}`;
  process.env.FS_TEST_POSTGRES_URL = `postgres://${formatAuthority(postgres, 5432)}/firmstack`;
  process.env.FS_TEST_AMQP_URL = `amqp://${formatAuthority(rabbitmq, 5672)}`;
  process.env.FS_TEST_MANAGEMENT_URL = `http://${formatAuthority(rabbitmq, 15672)}`;
  return containers.move();
}
