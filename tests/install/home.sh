#!/usr/bin/env bash
# Installs for a user in homes of several kinds. Then, with a made-up translation, asks real GIMP
# and the command for their words.
# shellcheck source=tests/tap.sh
source "$(dirname "$0")/../tap.sh"

install=$top/plug-in/packaging/install.sh
export HOME="$scratch/a user's home"
unset XDG_CONFIG_HOME XDG_DATA_HOME GIMP3_DIRECTORY GEGL_PATH

stage() {
    "$top/plug-in/packaging/stage.sh" "$top/build/release"
    cp -R "$top/build/release/stirry" .
}

empty_home() {
    mkdir "$HOME"
    "$install" stirry
    "$install" stirry
    [[ -x $HOME/.config/GIMP/3.0/plug-ins/stirry/stirry ]]
    diff <(echo stirry.so) <(ls "$HOME/.local/share/gegl-0.4/plug-ins")
    "$install" --remove
    rmdir "$HOME"
}

flatpak_home() {
    mkdir -p "$HOME"/{.config/GIMP/3.{0,2},.var/app/org.gimp.GIMP}
    touch "$HOME"/{.config/GIMP/3.{0,2}/gimprc,.var/app/org.gimp.GIMP/other}
    find "$HOME" | sort >before
    "$install" stirry
    [[ -x $HOME/.config/GIMP/3.2/plug-ins/stirry/stirry ]]
    [[ -f $HOME/.var/app/org.gimp.GIMP/data/gegl-0.4/plug-ins/stirry.so ]]
    "$install" --remove
    find "$HOME" | sort | diff before -
    rm -r "$HOME"
}

# The translation starts each text with «.
install_translated() {
    mkdir -p stirry/locale/de/LC_MESSAGES "$HOME"
    "$top/plug-in/po/template.sh" | msgen - | msgfilter --keep-header sed -z 's/[^\n]/«&/' |
        msgfmt -o stirry/locale/de/LC_MESSAGES/stirry.mo -
    localedef -i de_DE -f UTF-8 "$scratch/de_DE.UTF-8"
    "$install" stirry
}

in_german() { LOCPATH=$scratch LC_ALL=de_DE.UTF-8 LANGUAGE=de "$@"; }

gimp_is_translated() {
    in_german gimp-console-3.0 --no-data --no-fonts --quit --batch-interpreter python-fu-eval \
        --batch "$(cat "$top/tests/install/words.py")"
}

command_is_translated() {
    in_german "$HOME/.local/bin/stirry" --help >help
    grep -- '--preset=«.*«' help
    grep '^ *Impasto *«' help
    { in_german "$HOME/.local/bin/stirry" relief=x 2>&1 || true; } | grep '^stirry: «'
}

check "the release builds" stage
check "removal leaves an empty home empty" empty_home
check "GIMP 3.2 and Flatpak's folders are found, and left as they were" flatpak_home
check "a translation installs" install_translated
check "every procedure and setting has its words in GIMP, translated" gimp_is_translated
check "the command is translated" command_is_translated
