#!/usr/bin/env bash
# Makes the packages and a new Debian 13 root with only GIMP, and runs inside.sh there.
set -euo pipefail

top=$(cd "$(dirname "$0")/../.." && pwd)
given=$(mktemp -d)
trap 'rm -rf "$given"' EXIT
chmod a+rx "$given"

"$top/plug-in/packaging/package.sh" "$given" >&2
git clone --quiet --bare "$top" "$given/clone.git"
mkdir "$given/install"
cp "$top/docs/sample.jpg" "$top/tests/tap.sh" "$given"
cp "$top/tests/install/inside.sh" "$given/install"

mode=root status=0
((EUID == 0)) || mode=fakechroot
# shellcheck disable=SC2016 # mmdebstrap gives the hooks their $1
GIVEN=$given mmdebstrap --mode=$mode --variant=apt --include=gimp --format=null \
    --dpkgopt=force-unsafe-io --customize-hook='cp -R "$GIVEN" "$1/given"' \
    --customize-hook='chroot "$1" env -u XDG_CONFIG_HOME -u XDG_DATA_HOME -u STIRRY_DEV_READY \
        /given/install/inside.sh >"$GIVEN/report"' \
    trixie - "deb $STIRRY_MIRROR trixie main" >&2 || status=$?
cat "$given/report"
exit "$status"
