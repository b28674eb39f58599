#!/bin/sh
# Packs what is installed in FOLDER/root, with a systemd unit and the manual, as a .deb.
# Usage: build.sh FOLDER
set -eu
umask 022
here=$(dirname "$0")
root=$1/root
docs=$root/usr/share/doc/terraind
version=$("$root/usr/bin/terraind" --version)
version=${version#terraind }

strip --remove-section=.comment --strip-unneeded "$root/usr/bin/terraind" \
    "$root"/usr/lib/*/libterraind.so.*.*
strip --remove-section=.comment --strip-debug "$root"/usr/lib/*/libterraind.a
install -D -m 644 -t "$root/usr/lib/systemd/system" "$here/terraind.service"
install -D -m 644 -t "$docs" README.md CHANGELOG.md "$here/copyright"
install -D -m 644 -t "$docs/docker" docker/nginx.conf
cp -R --no-preserve=mode docs "$docs"

# Debian's tools want a changelog in their own format.
gzip -9n >"$docs/changelog.gz" <<END
terraind ($version) unstable; urgency=medium

  * See CHANGELOG.md, in this folder.

 -- $(sed -n 's/^Maintainer: //p' "$here/control")  $(date -R -r CHANGELOG.md)
END

# dpkg-shlibdeps works only beside a debian/control, which may be empty.
install -D -m 644 /dev/null "$1/debian/control"
depends=$(cd "$1" && dpkg-shlibdeps -O root/usr/bin/terraind root/usr/lib/*/libterraind.so.*.*)

install -D -m 755 -t "$root/DEBIAN" "$here/postinst" "$here/prerm" "$here/postrm"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo "libterraind 0 terraind (>= $version)" >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
cat - "$here/control" >"$root/DEBIAN/control" <<END
Package: terraind
Version: $version
Architecture: $(dpkg --print-architecture)
Depends: ${depends#shlibs:Depends=}
Installed-Size: $(du -sk "$root" | cut -f 1)
END
dpkg-deb --root-owner-group --build "$root" "$1"
