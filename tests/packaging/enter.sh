#!/bin/sh
# Runs a command in another root, with mounts that end when it does. Usage: enter.sh ROOT COMMAND...
# AS=UID:GID picks the user. VOLUME=FOLDER becomes /data, and makes all else read-only.
set -eu
[ "${OWN_MOUNTS:-}" ] || OWN_MOUNTS=1 exec unshare --mount sh "$0" "$@"
unset OWN_MOUNTS
root=$1
shift

mount --bind "$root" "$root"
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
if [ "${VOLUME:-}" ]; then
    mount --bind "$VOLUME" "$root/data"
    mount -o remount,bind,ro "$root"
fi
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
exec chroot --userspec="${AS:-0:0}" "$root" "$@"
