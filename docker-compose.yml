# Run with "docker compose up". Variables come from the shell or from .env in this directory; see docs/install.md.

x-settings: &settings
  FS_LOG_LEVEL:
  FS_QUEUE_CAPACITY:
  FS_MAX_UPLOAD_BYTES:
  FS_DOWNLOAD_HOSTS:
  FS_WORKERS:
  FS_PREPARATION_WORKERS:
  FS_ANALYSIS_WORKERS:
  FS_WORKSPACE_BYTES:
  FS_MAX_HEAP:
  FS_MAX_CPU:
  FS_ANALYSIS_TIMEOUT:
  FS_FUNCTION_TIMEOUT:
  FS_WARM_GHIDRA:
  FS_SHUTDOWN_GRACE:
  FS_LEASE_DURATION:
  FS_PROCESSING_ENABLED:
  FS_TOOLS:
  FS_SANDBOX: ${FS_SANDBOX:-landlock}
  FS_SANDBOX_READABLE:

x-hardened-container: &hardened-container
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      BASE_IMAGE:
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *hardened-container
  init: true
  restart: unless-stopped
  # Must exceed the setting shutdown_grace, because a service waits that long for its running tasks.
  stop_grace_period: 2m
  tmpfs: [/tmp]
  volumes:
    - data:/data
    - credentials:/credentials:ro
    - /scratch
  depends_on:
    postgres: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }

x-consumer: &consumer
  <<: *service
  environment: *settings
  networks: [consumers]
  healthcheck:
    test: ["CMD-SHELL", 'find "$$FS_HEALTH_FILE" -newermt "30 seconds ago" | grep -q .']
    interval: 10s
    start_period: 2m

services:
  gateway:
    <<: *service
    command: gateway
    environment:
      <<: *settings
      FS_HOST: 0.0.0.0
      FS_PORT: ${FS_PORT:-8080}
      # Must match the address under "ports". If it is loopback, requests from this host need no token.
      FS_PUBLISHED_HOST: ${FS_PUBLISHED_HOST:-127.0.0.1}
      FS_TOKEN:
      FS_READ_TOKEN:
    ports: ["${FS_PUBLISHED_HOST:-127.0.0.1}:${FS_PORT:-8080}:${FS_PORT:-8080}"]
    networks: [inside, outside]
    healthcheck:
      test: ["CMD", "node", "-e", 'fetch("http://127.0.0.1:${FS_PORT:-8080}/health").then((r) => process.exit(+!r.ok))']
      interval: 10s
      start_period: 2m

  preparation:
    <<: *consumer
    command: preparation

  analysis:
    <<: *consumer
    command: analysis

  # Generates the Postgres and RabbitMQ passwords at the first start, writes their configuration files, and exits.
  credentials:
    <<: *hardened-container
    command: credentials
    network_mode: none
    volumes: ["credentials:/credentials"]

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17}
    command: postgres -c config_file=/credentials/postgres.conf -c listen_addresses=*
    environment:
      POSTGRES_USER: firmstack
      POSTGRES_PASSWORD_FILE: /credentials/postgres-password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8 --lc-collate=C --data-checksums
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 256m
    networks: [inside, consumers]
    volumes:
      - postgres:/var/lib/postgresql/data
      - credentials:/credentials:ro
    depends_on:
      credentials: { condition: service_completed_successfully }
    healthcheck:
      # Uses TCP, because the temporary server that initializes the database listens only on the Unix socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=firmstack"]
      interval: 5s
      start_period: 10m

  rabbitmq:
    image: ${RABBITMQ_IMAGE:-rabbitmq:4.1-management}
    # RabbitMQ names its data directory after the host name, so that must be constant.
    hostname: rabbitmq
    environment:
      RABBITMQ_CONFIG_FILE: /credentials/rabbitmq.conf
    restart: unless-stopped
    stop_grace_period: 1m
    ports: ["127.0.0.1:${RABBITMQ_UI_PORT:-15672}:15672"]
    networks: [inside, consumers, outside]
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - credentials:/credentials:ro
    depends_on:
      credentials: { condition: service_completed_successfully }
    healthcheck:
      # The AMQP listener opens last during startup. rabbitmq-diagnostics would start an Erlang VM for each check.
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 2m

networks:
  # Connects the gateway to Postgres and RabbitMQ.
  inside:
    internal: true
  # The gateway is not on this network, so the consumers and their tools cannot reach it.
  consumers:
    internal: true
  # Docker does not publish the ports of a container that is only on internal networks.
  outside:

volumes:
  data:
  credentials:
  postgres:
  rabbitmq:
