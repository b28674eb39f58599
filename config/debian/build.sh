#!/bin/sh
# Packs the binary, its systemd unit and the manual as a .deb. Usage: build.sh BINARY FOLDER
set -eu
umask 022
here=$(dirname "$0")
root=$2/root
rm -rf "$2"

install -D -s -m 755 "$1" "$root/usr/bin/terraind"
install -D -m 644 -t "$root/lib/systemd/system" "$here/terraind.service"
install -D -m 644 -t "$root/usr/share/doc/terraind" README.md CHANGELOG.md
cp -R --no-preserve=mode docs "$root/usr/share/doc/terraind"

# dpkg-shlibdeps works only beside a debian/control, which may be empty.
install -D -m 644 /dev/null "$2/debian/control"
depends=$(cd "$2" && dpkg-shlibdeps -O root/usr/bin/terraind)
version=$("$1" --version)

mkdir "$root/DEBIAN"
cat - "$here/control" >"$root/DEBIAN/control" <<END
Package: terraind
Version: ${version#terraind }
Architecture: $(dpkg --print-architecture)
Depends: ${depends#shlibs:Depends=}
Installed-Size: $(du -sk "$root" | cut -f 1)
END
dpkg-deb --root-owner-group --build "$root" "$2"
