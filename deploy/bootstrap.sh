#!/bin/sh
# Usage: bootstrap.sh MAIN_FILE [ARGUMENT...]
# Installs Node 26, pnpm and the workspace's packages if they are missing, then runs MAIN_FILE, a TypeScript file
# relative to the workspace. It requires only npm, and writes only to the workspace, the cache directory and the pnpm
# store.
set -eu

root_dir=$(dirname "$(dirname "$(readlink -f "$0")")")
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/firmstack
node_version=26.15.1
pnpm_version=12.31.0

case $(uname -sm) in
  'Linux x86_64')
    arch=x64
    node_sha256=0a2a8cf5423a174f6b6832fcfae65de4b15e2d332a35f1e79891205103406807
    pnpm_sha256=00ba7af7b68c4d5ad38960cfd746c41b543991542e1c3462a0fc83e0aefd926a ;;
  'Linux aarch64')
    arch=arm64
    node_sha256=83c9e67fd4f50c9e8b19799edd37ed43377b432fcc9f876820c8842706cc4c6c
    pnpm_sha256=3e3801d54c2b399160a7c10ebdcaccc5d7ed2a4ccd97140b2546d1ed48285a73 ;;
  *)
    echo "Firmstack requires Linux on x86-64 or 64-bit Arm, not $(uname -sm). Use \"docker compose up\" instead." >&2
    exit 1 ;;
esac

# ensure_directory TARGET_DIR COMMAND...
# Unless TARGET_DIR exists, runs COMMAND in a staging directory and renames the ./package that it creates to TARGET_DIR.
ensure_directory() (
  target_dir=$1
  shift
  [ -d "$target_dir" ] && exit
  mkdir -p "$(dirname "$target_dir")"
  staging_dir=$(mktemp -d "$cache_dir/partial-XXXXXX")
  trap 'rm -rf "$staging_dir"' EXIT
  cd "$staging_dir"
  "$@"
  mv -T package "$target_dir" 2>/dev/null || [ -d "$target_dir" ]
)

# unpack_from_npm PACKAGE_SPEC SHA256
unpack_from_npm() {
  echo "Installing $1 into $cache_dir" >&2
  npm pack --loglevel=error --no-update-notifier "$1" >/dev/null
  echo "$2  $(ls ./*.tgz)" | sha256sum --check --quiet >&2
  tar --no-same-owner -xzf ./*.tgz
}

pack_sources() {
  tar -C "$root_dir" --exclude=node_modules --sort=name --mtime=@0 --owner=0 --group=0 -c .
}

copy_sources() {
  mkdir package
  pack_sources | tar -C package -x
}

if ! node --version 2>/dev/null | grep -Eq '^v(2[6-9]|[3-9][0-9])\.'; then
  ensure_directory "$cache_dir/node/$node_version" unpack_from_npm "node-linux-$arch@$node_version" "$node_sha256"
  export PATH="$cache_dir/node/$node_version/bin:$PATH"
fi

# Node does not strip types under node_modules, so an installed package runs from a copy. The copy needs pnpm-lock.yaml,
# which npm packs only because package.json names it as "browser".
case $root_dir in */node_modules/*)
  copy_dir=$cache_dir/app/$(pack_sources | sha256sum | cut -c1-16)
  ensure_directory "$copy_dir" copy_sources
  root_dir=$copy_dir ;;
esac

installed_lockfile=$root_dir/node_modules/.installed-lock.yaml
if ! cmp -s "$root_dir/pnpm-lock.yaml" "$installed_lockfile"; then
  ensure_directory "$cache_dir/pnpm/$pnpm_version" unpack_from_npm "@pnpm/exe.linux-$arch@$pnpm_version" "$pnpm_sha256"
  echo "Installing Firmstack's npm packages into $root_dir" >&2
  # The npm package and the image contain no tests, so they omit the development tools and the tests' dependencies.
  production_options=
  [ -d "$root_dir/deploy/test" ] || production_options='--prod --filter=!@firmstack/test'
  pnpm_executable=$cache_dir/pnpm/$pnpm_version/pnpm
  (cd "$root_dir" && CI=true flock . "$pnpm_executable" \
    install --frozen-lockfile --loglevel=error $production_options >&2)
  cp "$root_dir/pnpm-lock.yaml" "$installed_lockfile"
fi

# The compile cache halves the startup time of services and commands after their first run.
export NODE_COMPILE_CACHE="${NODE_COMPILE_CACHE:-$cache_dir/compiled}"

main_file=$1
shift
# npm cannot forward SIGKILL. Under npm, the parent-death signal stops Node when npm is killed.
exec ${npm_lifecycle_event:+setpriv --pdeathsig TERM} node "$root_dir/$main_file" "$@"
