#!/bin/sh
# Finds which packages of packages.txt are missing, and names or installs them.
# Usage: setup.sh check|install PURPOSE...
set -eu
action=$1
shift
purposes=" $* "
case $purposes in *" build "*) purposes="$purposes library " ;; esac

is_present() {
    case $2 in
    -) dpkg-query --show --showformat '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    \<*) printf '#if !__has_include(%s)\n#error\n#endif\n' "$2" | sh -c "${CC:-cc} ${CPPFLAGS:-} -E -" ;;
    cc) command -v "${CC:-cc}" || sh -c "${CC:-cc} --version" ;;
    *) command -v "$2" ;;
    esac >/dev/null 2>&1
}

# The missing packages become the arguments.
set --
while read -r purpose package proof; do
    case $purposes in
    *" ${purpose:-#} "*) is_present "$package" "$proof" || set -- "$@" "$package" ;;
    esac
done <"$(dirname "$0")/packages.txt"
[ $# -gt 0 ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
if [ "$action" = check ] || ! command -v apt-get >/dev/null || ! command -v "${sudo:-sh}" >/dev/null; then
    echo "Some packages are missing. On Debian, install them as root with:" >&2
    echo "    apt-get install $*" >&2
    exit 1
fi

echo "Installing from Debian's packages${sudo:+, with sudo}: $*"
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
