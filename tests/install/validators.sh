#!/usr/bin/env bash
# Has each packaging file read by the validator of its kind.
# shellcheck source=tests/tap.sh
source "$(dirname "$0")/../tap.sh"

extension=$top/plug-in/packaging/org.gimp.GIMP.Plugin.Stirry

debian_package() {
    "$top/plug-in/packaging/package.sh" .
    # Whoever publishes it gives the address, in DEBEMAIL.
    lintian --allow-root --fail-on error,warning --suppress-tags bogus-mail-host ./*.deb
}

credits() {
    dpkg-deb -x ./*.deb .
    tar -xf stirry-*-linux-*.tar.gz
    local file
    for file in usr/share/doc/stirry/copyright stirry/COPYRIGHT; do
        grep 'Aitzol Berasategi' "$file"
        grep 'MediaPipe' "$file"
    done
    grep 'END OF TERMS AND CONDITIONS' stirry/COPYRIGHT
}

metadata() {
    # The project has no address of its own to give.
    appstreamcli validate --no-net --override url-homepage-missing=info "$extension.metainfo.xml"
    grep -F "<release version=\"$(usr/bin/stirry --version | cut -d' ' -f2)\"" "$extension.metainfo.xml"
}

manifest() {
    flatpak-builder --show-manifest "$extension.yml" 2>warnings
    diff /dev/null warnings
}

manual_page() {
    groff -man -ww -z stirry/command/stirry.1 2>&1 | diff /dev/null -
}

check "lintian passes the Debian package" debian_package
check "both binary packages carry the credits" credits
check "appstreamcli passes the metadata, which names this version" metadata
check "flatpak-builder knows every key of the manifest" manifest
check "groff passes the manual page" manual_page
if [[ -x $STIRRY_CACHE/actionlint ]]; then
    check "actionlint passes the workflow" "$STIRRY_CACHE/actionlint" "$top"/.github/workflows/*.yml
else
    echo "ok $((++checks)) - actionlint passes the workflow # SKIP actionlint is not on PATH"
fi
