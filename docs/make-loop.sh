#!/usr/bin/env bash
# Makes docs/pictures/loop.webp, the README's animation: ./dev exec docs/make-loop.sh
set -euo pipefail

docs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
target=$docs/pictures/loop.webp
most_bytes=600000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Painted at twice the size, for smooth edges.
convert "$docs/sample.jpg" -resize 1200x "$scratch/photo.png"
"$docs/../build/dev/plug-in/command/stirry" "$scratch/photo.png" -o "$scratch/frame.png" \
    frames=20 loop=true "$@"
convert "$scratch"/frame-*.png -resize 50% "$scratch/small.miff"
mkdir -p "$docs/pictures"
for quality in 80 70 60 50 40 30; do
    convert -delay 6 "$scratch/small.miff" -loop 0 -quality "$quality" "$target"
    if (($(wc -c <"$target") <= most_bytes)); then
        echo "$target"
        exit
    fi
done
echo "$target is larger than $most_bytes bytes" >&2
exit 1
