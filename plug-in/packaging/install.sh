#!/usr/bin/env bash
# install.sh FOLDER     installs the folder that stage.sh made, for this user
# install.sh --remove   removes all of it, and leaves the user's presets
set -euo pipefail
shopt -s nullglob

top=$(cd "$(dirname "$0")/../.." && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
profiles=${XDG_CONFIG_HOME:-$HOME/.config}/GIMP
flatpak=$HOME/.var/app/org.gimp.GIMP
command=$HOME/.local/bin/stirry
manual=$data/man/man1/stirry.1
module=gegl-0.4/plug-ins/stirry.so

say() { printf 'dev: %s\n' "$*" >&2; }

# GIMP takes a relative GIMP3_DIRECTORY from the home folder.
named_profile=${GIMP3_DIRECTORY:-}
[[ -z $named_profile || $named_profile == /* ]] || named_profile=$HOME/$named_profile

# Prints 3.0, 3.2 and so on, for each GIMP 3 that is installed or has been run.
versions() {
    {
        compgen -c gimp-console-3. || true
        printf '%s\n' "$profiles"/3.* | sed 's,.*/,,'
    } | sed -n 's/^[^0-9]*\(3\.[0-9]*\).*/\1/p' | sort -uV
}

find_profiles() {
    local version found
    [[ $named_profile ]] && echo "$named_profile" && return
    found=$(versions)
    [[ $found ]] || say "found no GIMP 3; the plug-in will be there when GIMP 3.0 is installed"
    for version in ${found:-3.0}; do
        # GIMP carries an older profile over only if the new one does not exist.
        if [[ ! -d $profiles/$version && -d $profiles ]] && type "gimp-console-$version" &>/dev/null; then
            "gimp-console-$version" --new-instance --no-data --no-fonts --quit >&2
        fi
        echo "$profiles/$version"
    done
}

put() {
    install -D -m "$1" "$2" "$3"
    echo "$3"
}

install_command() {
    if [[ $(LC_ALL=C ldd "$1/command/stirry" 2>&1) != *"not found"* ]]; then
        put 755 "$1/command/stirry" "$command"
    else
        put 755 "$1/command/stirry" "$data/stirry/stirry"
        put 755 <(printf '#!/usr/bin/env bash\nexec %q exec %q "$@"\n' "$top/dev" \
            "$data/stirry/stirry") "$command"
        say "this system lacks GIMP 3's libraries, so the command needs $top to stay"
    fi
    put 644 "$1/command/stirry.1" "$manual"
    [[ :$PATH: == *:"${command%/*}":* ]] || say "add ${command%/*} to PATH to use the command"
}

install_all() {
    local profile
    find_profiles | while read -r profile; do
        rm -rf "$profile/plug-ins/stirry"
        put 755 "$1/stirry" "$profile/plug-ins/stirry/stirry"
        [[ ! -d $1/locale ]] || cp -R "$1/locale" "$profile/plug-ins/stirry"
    done
    rm -rf "$data/stirry/locale"
    [[ ! -d $1/locale ]] || { mkdir -p "$data/stirry" && cp -R "$1/locale" "$data/stirry"; }
    put 644 "$1/layer-effect/stirry.so" "$data/$module"
    [[ ! -d $flatpak ]] || put 644 "$1/layer-effect/stirry.so" "$flatpak/data/$module"
    install_command "$1"
    say "installed; restart GIMP"
}

remove_all() {
    local profile path paths=("$data"/{stirry,"$module"} "$flatpak/data/$module" "$command" "$manual")
    for profile in "$profiles"/3.* ${named_profile:+"$named_profile"}; do
        # The others are the last values that GIMP saved for the dialogs.
        paths+=("$profile"/plug-ins/stirry "$profile"/plug-in-settings/*plug-in-stirry-*.last)
    done
    for path in "${paths[@]}"; do
        [[ -e $path || -L $path ]] || continue
        rm -r "$path"
        echo "removed $path"
        # Empty folders go too, but for those in a profile that GIMP itself has made.
        [[ -e ${path%/*/*}/pluginrc ]] || remove_empty_parents "$path"
    done
}

remove_empty_parents() {
    local folder=${1%/*}
    while [[ $folder == "$HOME"/?* ]] && rmdir "$folder" 2>/dev/null; do folder=${folder%/*}; done
}

if [[ $1 == --remove ]]; then remove_all; else install_all "$1"; fi
