#!/bin/sh
# The image's entry point. Usage: container.sh credentials | gateway | preparation | analysis | COMMAND [ARGUMENT...]
set -eu

# Postgres and RabbitMQ read these files as other users, so access is restricted by the volume, not by file mode.
if [ "$1" = credentials ]; then
  cd /credentials
  for file in postgres-password rabbitmq-password; do
    [ -s "$file" ] || node -p 'crypto.randomBytes(24).toString("hex")' >"$file"
  done
  cat /opt/firmstack/deploy/postgres.conf >postgres.conf
  printf 'default_user = firmstack\ndefault_pass = %s\n' "$(cat rabbitmq-password)" \
    | cat /opt/firmstack/deploy/rabbitmq.conf - >rabbitmq.conf
  exec sync --file-system .
fi

export FS_DATABASE_URL="${FS_DATABASE_URL:-postgres://firmstack:$(cat /credentials/postgres-password)@postgres/firmstack}"
export FS_AMQP_URL="${FS_AMQP_URL:-amqp://firmstack:$(cat /credentials/rabbitmq-password)@rabbitmq}"
case $1 in
  # A tool runs with the uid of its consumer, so it could open Node's inspector by sending SIGUSR1.
  gateway | preparation | analysis) exec node --disable-sigusr1 "services/$1/src/main.ts" ;;
esac

# "docker compose run" starts a separate container, in which the CLI needs the running gateway's address and token.
export FS_URL="${FS_URL:-http://gateway:${FS_PORT:-8080}}"
[ -n "${FS_TOKEN:-}" ] || [ ! -e /data/token ] || export FS_TOKEN="$(cat /data/token)"
exec "$@"
