#!/usr/bin/env bash
# cross.sh windows|aarch64 PAINTINGS COMMAND
# Builds for that system, runs the solver's tests under Wine or QEMU, and compares whole paintings
# with those of this machine's programs.
system=$1 paintings=$(realpath "$2") command=$(realpath "$3")
# shellcheck source=tests/tap.sh
source "$(dirname "$0")/../tap.sh"

libraries=$STIRRY_CACHE/$system
build=$top/build/$system
export WINEPREFIX=$libraries/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=

configure() {
    "$top/tests/systems/libraries.sh" "$system" "$libraries"
    [[ -e $build/build.ninja ]] ||
        meson setup "$build" "$top" --cross-file "$libraries/cross.ini" -Dwerror=true -Ddebug=false
}

emulate() {
    case $system in
    windows) /usr/lib/wine/wine64 "$build/$1.exe" "${@:2}" ;;
    aarch64) qemu-aarch64 -L "$libraries" "$build/$1" "${@:2}" ;;
    esac
}

same_paintings() {
    ninja -C "$build" cross-paintings
    convert "$top/docs/sample.jpg" -resize '480x320!' -depth 8 rgba:photograph
    "$paintings" photograph >here
    emulate tests/systems/paintings photograph | tr -d '\r' >there
    (($(cut -d' ' -f1 here | sort -u | wc -l) >= 10))
    diff here there
}

same_file() {
    "$command" "$top/docs/sample.jpg" -o here.png
    emulate plug-in/command/stirry "$top/docs/sample.jpg" -o there.png
    cmp here.png there.png
}

# There is no GIMP for Windows to link with, but its headers are the same.
compiles_for_windows() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags gimpui-3.0 gexiv2 | sed 's/-I/-idirafter /g')"
    find "$top"/{plug-in,ui} -name '*.c' -print0 | xargs -0 x86_64-w64-mingw32ucrt-gcc \
        -fsyntax-only -fopenmp-simd -Wall -Werror -I"$top" -isystem "$libraries/include" \
        -isystem "$libraries/glib" -isystem "$libraries/build/glib" \
        -idirafter /usr/include "${flags[@]}" \
        -D{GETTEXT_PACKAGE,STIRRY_VERSION,STIRRY_LOCALE_FOLDER}='""'
}

check "$system: the libraries are there" configure
((failures)) && exit
check "$system: the paintings have the same bytes" same_paintings
if [[ $system == windows ]]; then
    check "windows: the plug-in, the dialogs and the command compile" compiles_for_windows
else
    check "aarch64: the plug-in, the operation and the command build" ninja -C "$build" installed
    check "aarch64: the command writes the same file" same_file
fi
check "$system: the solver's tests pass" \
    meson test -C "$build" --print-errorlogs --suite solver --no-suite slow --timeout-multiplier 10
