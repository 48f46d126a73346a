#!/usr/bin/env bash
# stage.sh BUILD [MESON-OPTION ...]
# Builds a release in BUILD. Leaves the system install in BUILD/tree, and in BUILD/stirry the
# folder that is dropped into GIMP's plug-ins folder. It runs on Windows and macOS too.
set -euo pipefail

top=$(cd "$(dirname "$0")/../.." && pwd)
build=$1
shift

if [[ ! -e $build/build.ninja ]]; then
    echo "Building Stirry, which takes a minute or two" >&2
    log=$(meson setup "$build" "$top" -Ddebug=false -Db_pie=true "$@") || { echo "$log" >&2; exit 1; }
fi
ninja -C "$build" --quiet installed
rm -rf "$build/tree" "$build/stirry"
meson install -C "$build" --quiet --no-rebuild --strip --destdir tree

# GIMP does not look into these folders, so it takes nothing in them for a plug-in.
folder=$build/stirry
cp -R "$(find "$build/tree" -type d -path '*/gimp/*/plug-ins/stirry')" "$folder"
mkdir "$folder"/{command,layer-effect}
find "$build/tree" -type f \( -path '*/bin/stirry*' -o -name stirry.1 \) ! -path '*/gimp/*' \
    -exec cp {} "$folder/command" \;
find "$build/tree" -type f -path '*/gegl-0.4/stirry.*' ! -name '*.a' \
    -exec cp {} "$folder/layer-effect" \;

cp -R "$top"/{README.md,LICENSE,docs} "$folder"
rm -f "$folder"/docs/*.sh
cat "$top"/{plug-in/packaging/copyright,solver/sight/Apache-2.0.txt} >"$folder/COPYRIGHT"
