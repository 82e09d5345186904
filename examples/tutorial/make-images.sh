#!/bin/sh
# Usage: make-images.sh
# Writes camera-1.0.img and camera-1.1.img, two small ext4 images for docs/tutorial.md, into the current directory.
set -eu

source_file=$(dirname "$(readlink -f "$0")")/login.c
rootfs_dir=$(mktemp -d)
trap 'rm -rf "$rootfs_dir"' EXIT
mkdir "$rootfs_dir/bin" "$rootfs_dir/etc"

# make_image VERSION MAX_ATTEMPTS TELNET_SETTING
make_image() {
  gcc -O1 -s -DMAX_ATTEMPTS="$2" "$source_file" -o "$rootfs_dir/bin/login"
  printf 'hostname=camera\ntelnet=%s\n' "$3" >"$rootfs_dir/etc/camera.conf"
  rm -f "camera-$1.img"
  /usr/sbin/mke2fs -q -t ext4 -d "$rootfs_dir" "camera-$1.img" 8M >/dev/null
}

make_image 1.0 100 on
make_image 1.1 3 off
