#!/usr/bin/env bash
# Runs in a new Debian 13 root that has only GIMP. /given holds the packages, a bare clone and a
# photograph. Stirry is installed in each way, made to paint, and removed.
# shellcheck source=tests/tap.sh
source "$(dirname "$0")/../tap.sh"

export HOME=/home/painter
PATH=$HOME/.local/bin:$PATH
plug_ins=$HOME/.config/GIMP/3.0/plug-ins
preset=$HOME/.config/stirry/presets/mine.stirry

# in_gimp OUT SCHEME: runs SCHEME on the photograph's `image` and `layer`, and exports the result.
in_gimp() {
    rm -f "$1"
    gimp-console-3.0 --no-data --no-fonts --quit --batch-interpreter plug-in-script-fu-eval --batch "
        (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE \"/given/sample.jpg\")))
               (layer (vector-ref (car (gimp-image-get-layers image)) 0)))
          $2
          (gimp-image-flatten image)
          (gimp-file-save RUN-NONINTERACTIVE image \"$PWD/$1\"))"
}

# Most of the bytes must differ from the photograph's.
is_painting() {
    local size
    size=$(stat -c%s photograph.ppm)
    (($(stat -c%s "$1") == size && $(cmp -l photograph.ppm "$1" | wc -l) > size / 2))
}

filter_paints() {
    in_gimp filter.ppm '(plug-in-stirry-swirl #:run-mode RUN-NONINTERACTIVE #:image image
                                              #:drawables (vector layer))'
    is_painting filter.ppm
}

all_three_paint() {
    filter_paints
    in_gimp effect.ppm '(gimp-drawable-append-new-filter layer "stirry:swirl" "" LAYER-MODE-REPLACE 1)'
    is_painting effect.ppm
    hash -r
    stirry /given/sample.jpg -o command.png
    rm command.png
}

only_the_preset_is_left() {
    diff <(echo "$preset") <(find /etc /home /opt /usr /var -ipath '*stirry*' ! -type d)
    diff <(dirname "${preset%/*}") <(find /etc /home /opt /usr /var -iname '*stirry*' -type d)
}

prepare() {
    mkdir -p "${preset%/*}"
    printf '[Preset]\nName=Mine\n[Settings]\nrelief=1\n' >"$preset"
    in_gimp photograph.ppm ''
}

debian_package() {
    dpkg --install /given/stirry_*.deb # which fails if it needs more than GIMP does
    all_three_paint
    dpkg --remove stirry
}

drop_in_archive() {
    tar -xf /given/stirry-*-linux-*.tar.gz -C "$plug_ins"
    filter_paints 2>&1 | tee said
    if grep -i stirry said; then false; fi # GIMP has no complaint about the folder
    "$plug_ins/stirry/command/stirry" --version
    rm -r "$plug_ins/stirry"
}

source_archive() {
    apt-get install -y --no-install-recommends gcc libc6-dev meson pkgconf libgimp-3.0-dev git
    tar -xf /given/stirry-*[0-9].[0-9].tar.gz
    meson setup archive stirry-*/
    meson install -C archive
    all_three_paint
    ninja -C archive uninstall
}

git_url() {
    git -c safe.directory='*' clone file:///given/clone.git clone
    STIRRY_DEV_READY=1 clone/dev install # the tools of the step before are enough
    mv clone away
    all_three_paint
    away/dev uninstall
}

check "GIMP runs" prepare
for way in debian_package drop_in_archive source_archive git_url; do
    check "${way//_/ }: installs and paints" "$way"
    check "${way//_/ }: removal leaves only the user's preset" only_the_preset_is_left
done
