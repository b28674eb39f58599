#!/bin/sh
# Unpacks Debian's arm64 packages into a folder. apt keeps its state there too, so this needs no
# root and adds no architecture to the system. Usage: unpack_arm64.sh FOLDER PACKAGE...
set -eu
rm -rf "$1"
mkdir -p "$1/apt/lists/partial"
cd "$1"
shift
: >apt/status

private_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
        -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

echo "Unpacking Debian's arm64 packages into $PWD: $*"
private_apt update
private_apt download "$@"
for package in ./*.deb; do
    dpkg-deb --extract "$package" .
done
rm -r apt ./*.deb
