#!/bin/sh
# Usage, as root: install-packages.sh PACKAGE...   ("a | b" installs the first available alternative)
# Firmstack runs its own Postgres and RabbitMQ instances, so the system-wide services of those packages are
# neither started nor left enabled. A service that was already installed is not changed.
set -eu
export DEBIAN_FRONTEND=noninteractive
policy_file=/usr/sbin/policy-rc.d

new_services=
for package; do
  case $package in
    postgresql) ls /usr/lib/postgresql/*/bin/postgres >/dev/null 2>&1 || new_services="$new_services postgresql" ;;
    rabbitmq-server)
      [ -d /usr/lib/rabbitmq/bin ] || new_services="$new_services rabbitmq-server"
      command -v epmd >/dev/null || new_services="$new_services epmd.socket epmd" ;;
  esac
done

disable_new_services_and_remove_policy() {
  for service in $new_services; do
    update-rc.d "$service" disable || true
    systemctl disable "$service" || true
    systemctl stop "$service" || true
  done >/dev/null 2>&1
  [ -z "$has_created_policy" ] || rm "$policy_file"
}
has_created_policy=
trap disable_new_services_and_remove_policy EXIT
trap 'exit 1' HUP INT TERM

# Exit code 101 from policy-rc.d prevents a package installation from starting the service.
if [ -n "$new_services" ] && [ ! -e "$policy_file" ]; then
  has_created_policy=yes
  printf '#!/bin/sh\ncase "$*" in *postgresql* | *rabbitmq-server* | *epmd*) exit 101 ;; esac\n' >"$policy_file"
  chmod 755 "$policy_file"
fi

# An unreachable third-party apt source must not fail the install. If a package is unavailable, the next command fails.
apt-get -qq update || true
apt-get -qq -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0 --no-install-recommends --no-remove satisfy "$@" >/dev/null
