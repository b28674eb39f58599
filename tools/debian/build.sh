#!/bin/sh
# Packs the binary, its systemd unit and the manual as a .deb. Usage: build.sh BINARY FOLDER
set -eu
umask 022
here=$(dirname "$0")
root=$2/root
docs=$root/usr/share/doc/terraind
version=$("$1" --version)
version=${version#terraind }
rm -rf "$2"

install -D -m 755 "$1" "$root/usr/bin/terraind"
strip --remove-section=.comment "$root/usr/bin/terraind"
install -D -m 644 -t "$root/usr/lib/systemd/system" "$here/terraind.service"
install -D -m 644 -t "$docs" README.md CHANGELOG.md "$here/copyright"
cp -R --no-preserve=mode docs "$docs"

# Debian's tools want a changelog in their own format.
gzip -9n >"$docs/changelog.gz" <<END
terraind ($version) unstable; urgency=medium

  * See CHANGELOG.md, in this folder.

 -- $(sed -n 's/^Maintainer: //p' "$here/control")  $(date -R -r CHANGELOG.md)
END

# dpkg-shlibdeps works only beside a debian/control, which may be empty.
install -D -m 644 /dev/null "$2/debian/control"
depends=$(cd "$2" && dpkg-shlibdeps -O root/usr/bin/terraind)

install -D -m 755 -t "$root/DEBIAN" "$here/postinst" "$here/prerm" "$here/postrm"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
cat - "$here/control" >"$root/DEBIAN/control" <<END
Package: terraind
Version: $version
Architecture: $(dpkg --print-architecture)
Depends: ${depends#shlibs:Depends=}
Installed-Size: $(du -sk "$root" | cut -f 1)
END
dpkg-deb --root-owner-group --build "$root" "$2"
