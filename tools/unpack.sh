#!/bin/sh
# Unpacks Debian's packages into a folder. apt keeps its state there too, so this needs no root,
# starts no service and changes nothing in the system. The architecture "source" gives each source
# package, with Debian's patches, in a folder of its name.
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
    apt-get -qq -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" \
        -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

binary_apt() {
    private_apt -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" "$@"
}

source_apt() {
    private_apt -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/apt/sources" "$@"
}

unpack_binaries() {
    binary_apt update
    binary_apt download "$@"
    for package in ./*.deb; do
        dpkg-deb --extract "$package" .
    done
    rm ./*.deb
}

# Few machines list where source packages are, so this lists the places of their binary ones.
list_sources() {
    list='' parts=''
    eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    mkdir apt/sources
    for file in "$list" "$parts"*.list "$parts"*.sources; do
        [ ! -f "$file" ] ||
            sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$file" \
                >>"apt/sources/${file##*/}"
    done
}

unpack_sources() {
    list_sources
    source_apt update
    for package; do
        source_apt source --only-source "$package" >/dev/null
        mv "$package"-*/ "$package"
        rm "$package"_*
    done
}

echo "Unpacking Debian's $architecture packages into $PWD: $*"
if [ "$architecture" = source ]; then unpack_sources "$@"; else unpack_binaries "$@"; fi
rm -r apt
