#!/usr/bin/env bash
# usage: deb.sh BUILD VERSION
# Packs what `make install` installs into BUILD/fragsim_VERSION_ARCH.deb.
set -euo pipefail
umask 022
build=$(cd "$1" && pwd) version=$2 architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
root=$work/debian/fragsim

PYTHON_FOLDER=lib/python3/dist-packages packaging/install.sh "$build" "$root" /usr >/dev/null
rm "$root/usr/libexec/fragsim/installed-files" # dpkg keeps that list
mv "$root/usr/share/doc/fragsim/LICENSE" "$root/usr/share/doc/fragsim/copyright"
gzip -9n "$root"/usr/share/man/man1/*
mapfile -t programs < <(find "$root/usr/libexec" "$root"/usr/lib/libfragsim.so.* -type f)
strip --strip-unneeded "${programs[@]}"
mkdir "$root/DEBIAN"
echo "libfragsim 0 fragsim (>= $version)" >"$root/DEBIAN/shlibs"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -xfragsim -O "${programs[@]}")

cat >"$root/DEBIAN/control" <<END
Package: fragsim
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The fragsim authors}${DEBEMAIL:+ <$DEBEMAIL>}
Section: science
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#*=}, gnuplot-nox | gnuplot, openmpi-bin
Suggests: openssh-client, rsync, python3 (>= 3.9), python3-pandas
Description: simulator of batch queues whose jobs get extra nodes
 fragsim measures how programs gain from more nodes than they need, replays
 job logs with and without them, applies the answer on Slurm or PBS, and
 monitors the nodes.
END
# Python writes bytecode beside the package, which dpkg would leave behind.
printf '#!/bin/sh\nrm -rf /usr/lib/python3/dist-packages/fragsim/__pycache__\n' >"$root/DEBIAN/prerm"
chmod 755 "$root/DEBIAN/prerm"
dpkg-deb --root-owner-group --build "$root" "$build/fragsim_${version}_$architecture.deb" >/dev/null
echo "Made $1/fragsim_${version}_$architecture.deb"
