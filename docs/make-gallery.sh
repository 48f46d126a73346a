#!/usr/bin/env bash
# Makes gallery.md, its pictures and the README's. Build first, then:
#     ./dev exec docs/make-gallery.sh FOLDER
# FOLDER holds the photographs named below. The first three are in Debian's
# lomiri-wallpapers-16.04, and the others in scikit-image's sample data.
set -euo pipefail

photos=$(realpath "${1:?give the folder of photographs}")
cd "$(dirname "$0")"
stirry=../build/dev/plug-in/command/stirry
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p pictures
jpeg=(-strip -quality 80 -sampling-factor 4:2:0)

# file | where the crop is centred, in percent | credit
entries=(
    'sunset.jpg|33|33|Aitzol Berasategi, CC BY 4.0'
    'mountains.jpg|45|24|Aitzol Berasategi, CC BY 4.0'
    'fig.jpg|48|48|Trevor "Freespace", CC BY 4.0'
    'astronaut.png|44|24|NASA, public domain'
    'rocket.jpg|58|82|SpaceX, public domain'
    'coffee.png|62|52|Rachel Michetti, CC0'
)
presets=(van-gogh starry-night wheat-field sunflowers irises impasto portrait whirlpool marbling)

show_photograph() {
    local file x y credit name width height
    IFS='|' read -r file x y credit <<<"$1"
    name=${file%.*}
    magick "$photos/$file" -resize 24000000@ -compress none "$scratch/in.tif"
    "$stirry" "$scratch/in.tif" -o "$scratch/$name.tif"
    read -r width height < <(magick identify -ping -format '%w %h\n' "$scratch/in.tif")
    magick "$photos/$file" "$scratch/$name.tif" -resize 700x +append "${jpeg[@]}" "pictures/$name.jpg"
    magick "$scratch/$name.tif" -crop "1400x600+$((width * x / 100 - 700))+$((height * y / 100 - 300))" \
        "${jpeg[@]}" "pictures/$name-crop.jpg"
    printf '\n## %s\n\nPhotograph: %s.\n\n![Before and after](pictures/%s.jpg)\n![At 100%%](pictures/%s-crop.jpg)\n' \
        "${name^}" "$credit" "$name" "$name"
}

show_presets() {
    local preset tiles=()
    for preset in "${presets[@]}"; do
        "$stirry" sample.jpg -o "$scratch/$preset.tif" --preset "$preset"
        tiles+=(-label "$(sed -n 's/^Name=//p' "../solver/presets/$preset.stirry")" "$scratch/$preset.tif")
    done
    magick montage -font DejaVu-Sans -pointsize 16 "${tiles[@]}" -tile 3x -geometry 460x+4+4 \
        "${jpeg[@]}" pictures/presets.jpg
    printf '\n## Presets\n\nThe painting [presets](presets.md), on the sunset.\n\n![Nine presets](pictures/presets.jpg)\n'
}

{
    printf '%s\n' '<!-- Made by make-gallery.sh -->' '# Gallery' '' \
        'Van Gogh Swirl with its defaults. Each photograph was scaled to 24 megapixels, and is shown' \
        'before and after, then in part at 100%.'
    for entry in "${entries[@]}"; do show_photograph "$entry"; done
    show_presets
} >"$scratch/gallery.md"
mv "$scratch/gallery.md" gallery.md
