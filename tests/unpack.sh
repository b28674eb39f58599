#!/bin/sh
# Unpacks Debian's packages into a folder. apt keeps its state there too, so this needs no root,
# starts no service and adds no architecture to the system.
# Usage: unpack.sh ARCHITECTURE FOLDER PACKAGE...
set -eu
architecture=$1
shift
rm -rf "$1"
mkdir -p "$1/apt/lists/partial"
cd "$1"
shift
: >apt/status

private_apt() {
    apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

echo "Unpacking Debian's $architecture packages into $PWD: $*"
private_apt update
private_apt download "$@"
for package in ./*.deb; do
    dpkg-deb --extract "$package" .
done
rm -r apt ./*.deb
