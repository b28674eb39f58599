#!/bin/sh
# Makes the least Debian 12 that has apt, from the mirror that this machine's apt uses.
# Usage: bootstrap.sh FOLDER
set -eu
# shellcheck disable=SC2016 # apt expands it.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
rm -rf "$1"
mkdir -p "$1"
echo "Installing Debian 12 into $1"
debootstrap --variant=minbase bookworm "$1" "$mirror" >/dev/null
