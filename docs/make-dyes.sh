#!/usr/bin/env bash
# Makes the pictures of dyes-and-flows.md. Build first, then:
#     ./dev exec docs/make-dyes.sh FOLDER
# FOLDER holds dandelions.jpg, from Debian's lomiri-wallpapers-16.04, and rocket.jpg and coffee.png,
# from scikit-image's sample data.
set -euo pipefail

photos=$(realpath "${1:?give the folder of photographs}")
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p pictures/dyes

for file in sample.jpg "$photos"/{dandelions.jpg,rocket.jpg,coffee.png}; do
    convert "$file" -resize 720x480^ -gravity north -extent 720x480 "$scratch/$(basename "${file%.*}").png"
done
convert -size 360x480 xc:'#002185' xc:'#fcd200' +append "PNG24:$scratch/paints.png"
convert -size 720x480 xc:black -fill white -draw 'ellipse 348,160 125,150 0,360' "$scratch/mask.png"

show() {
    local name=$1 photo=$2
    shift 2
    ../build/dev/plug-in/command/stirry "$scratch/$photo.png" -o "$scratch/$name.out.png" \
        brushwork=0 "$@" >/dev/null
    convert "$scratch/$name.out.png" -resize 540x -strip -quality 80 "pictures/dyes/$name.jpg"
}

still=(flow=still hold=0 drag=1.5)
stir='stir radius=0.12 0.15,0.5 0.5,0.3 0.8,0.55'

show kelvin-helmholtz sample flow=kelvin-helmholtz
show soap-film coffee flow=soap-film
show rayleigh-taylor rocket flow=rayleigh-taylor
show ink dandelions flow=ink
show smoke dandelions --preset smoke
show marbling sample flow=marbling

show pigment paints "${still[@]}" diffusion=0.8 drag=0.3 duration=2 gestures="$stir"
show light paints "${still[@]}" diffusion=0.8 drag=0.3 duration=2 mixing=light gestures="$stir"
show decay coffee "${still[@]}" white-decay=1 paper=#16204a gestures="$stir"
show melting coffee --preset melting gravity=4 duration=1.1
show oil dandelions --preset oil-in-water
show floating coffee flow=soap-film flow-dye=0 floating=true --mask "$scratch/mask.png" duration=1.5

show dye rocket "${still[@]}" gestures="dye color=#fcd200 radius=0.09 0.15,0.35 0.85,0.3
    dye color=#e0306a radius=0.06 0.2,0.5 0.8,0.45; $stir"
rings=
for colour in 14306e fff6e3 c8402a dfa636 14306e fff6e3; do
    rings+="drop radius=0.13 color=#$colour 0.35,0.5; drop radius=0.07 color=#$colour 0.72,0.35;"
done
show drop dandelions "${still[@]}" gestures="$rings"
show comb dandelions "${still[@]}" gestures="$rings comb radius=0.12 tines=11 0.5,0.3 0.5,0.65"
show source rocket "${still[@]}" edges=open drag=0.5 duration=4 paper=#1c3058 \
    gestures='source color=#fff6e3 radius=0.05 0.14,0.3; jet radius=0.05 strength=0.6 0.08,0.3 0.3,0.3
    sink radius=0.12 0.7,0.3'

for scheme in maps backward forward eulerian maccormack bfecc; do
    show "$scheme" coffee "${still[@]}" advection="$scheme" dye-resolution=200 gestures="$stir"
done
