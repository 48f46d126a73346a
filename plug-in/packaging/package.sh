#!/usr/bin/env bash
# package.sh FOLDER
# Makes the source archive, the drop-in archive and the Debian package in FOLDER.
set -euo pipefail
umask 022

top=$(cd "$(dirname "$0")/../.." && pwd)
out=$(realpath -m "$1")
build=$top/build/release
maintainer="${DEBFULLNAME:-The Stirry authors} <${DEBEMAIL:-stirry@example.invalid}>"

archive() { tar --owner 0 --group 0 --sort name --mtime "@$SOURCE_DATE_EPOCH" -cz "$@"; }

source_archive() {
    git -C "$top" ls-files -z |
        archive -f "$out/stirry-$version.tar.gz" -C "$top" --null -T - \
            --transform "s,^,stirry-$version/,S"
}

debian_documents() {
    mkdir -p "$1"
    cp -R "$build"/stirry/{README.md,docs} "$1"
    cp "$top/plug-in/packaging/copyright" "$1"
    printf '%s\n' "stirry ($version) unstable; urgency=medium" '' "  * Release $version." '' \
        " -- $maintainer  $(date -Ru -d "@$SOURCE_DATE_EPOCH")" | gzip -9n >"$1/changelog.gz"
}

debian_package() {
    local tree=$build/debian/stirry binaries
    rm -rf "$build/debian"
    mkdir -p "$tree/DEBIAN"
    cp -R "$build/tree/usr" "$tree"
    gzip -9n "$tree/usr/share/man/man1/stirry.1"
    debian_documents "$tree/usr/share/doc/stirry"
    chmod -R u=rwX,go=rX "$tree"
    mapfile -t binaries < <(find "$tree" -type f -executable)
    strip --remove-section .comment "${binaries[@]}"
    find "$tree" -name '*.so' -exec chmod -x {} +
    (cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

    cd "$build"
    sed "s/@MAINTAINER@/${maintainer//[&\/\\]/\\&}/" "$top/plug-in/packaging/control" >debian/control
    zcat "$tree/usr/share/doc/stirry/changelog.gz" >debian/changelog
    dpkg-shlibdeps --warnings=0 "${binaries[@]}"
    dpkg-gencontrol -P"$tree"
    dpkg-deb --root-owner-group --build "$tree" "$out"
}

SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git -C "$top" log -1 --format=%ct)}
export SOURCE_DATE_EPOCH
"$top/plug-in/packaging/stage.sh" "$build" >&2
version=$("$build/stirry/command/stirry" --version | cut -d' ' -f2)
mkdir -p "$out"
source_archive
archive -f "$out/stirry-$version-linux-$(uname -m).tar.gz" -C "$build" stirry
if command -v dpkg-shlibdeps >/dev/null; then
    debian_package >&2
fi
printf '%s\n' "$out"/stirry[-_]"$version"*
