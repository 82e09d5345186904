#!/bin/sh
# Usage, as root: install-apparmor-profile.sh PROFILE_FILE
# Ubuntu 24.04 grants capabilities in a user namespace only to programs whose AppArmor profile allows "userns".
set -eu

cat >"$1" <<'PROFILE'
# Installed by Firmstack, which confines its tools with bubblewrap.
abi <abi/4.0>,

profile firmstack-bwrap /usr/bin/bwrap flags=(unconfined) {
  userns,
}
PROFILE
chmod 644 "$1"
# A profile that does not load would fail again at every boot.
apparmor_parser --replace "$1" || { rm "$1"; exit 1; }
