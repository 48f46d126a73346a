#!/usr/bin/env bash
# libraries.sh windows|aarch64 FOLDER
# Puts in FOLDER the libraries to build against for that system, and Meson's cross.ini for them.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
folder=$2

# cross_file TRIPLET SYSTEM CPU WRAPPER PROPERTIES
cross_file() {
    cat >"$folder/cross.ini" <<END
[binaries]
c = '$1-gcc'
ar = '$1-ar'
windres = '$1-windres'
pkg-config = 'pkg-config'
exe_wrapper = $4
[host_machine]
system = '$2'
cpu_family = '$3'
cpu = '$3'
endian = 'little'
$5
END
}

aarch64() {
    local libraries=$folder/usr/lib/aarch64-linux-gnu
    mmdebstrap --quiet --variant=extract --mode=chrootless --skip=check/chrootless,check/qemu \
        --architectures=arm64 --include=libgimp-3.0-dev,libgexiv2-dev,libtiff-dev \
        trixie "$folder" "deb $STIRRY_MIRROR trixie main"
    ln -sfn usr/lib "$folder/lib"
    cross_file aarch64-linux-gnu linux aarch64 "['qemu-aarch64', '-L', '$folder']" "[properties]
sys_root = '$folder'
pkg_config_libdir = ['$libraries/pkgconfig', '$folder/usr/share/pkgconfig']
[built-in options]
c_args = ['--sysroot=$folder', '-idirafter', '$folder/usr/include/aarch64-linux-gnu']
c_link_args = ['--sysroot=$folder', '-Wl,-rpath-link=$libraries']"
}

download_glib() {
    mkdir -p lists/partial glib
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
        "$STIRRY_MIRROR trixie main" >sources.list
    : >status
    local apt=(apt-get -qq -o "Dir::State=$PWD" -o "Dir::State::status=$PWD/status"
        -o "Dir::Cache=$PWD" -o "Dir::Etc::sourcelist=$PWD/sources.list"
        -o Dir::Etc::sourceparts=- -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" source --download-only glib2.0
    tar -xf glib2.0_*.orig.tar.xz -C glib --strip-components 1
}

# Debian has no GLib for Windows, so this builds libglib alone from its source package. The parts
# that would need these other libraries are never linked.
windows() {
    mkdir -p "$folder"/{include,pkgconfig}
    cd "$folder"
    download_glib
    cp "$here/windows/libintl.h" /usr/include/pcre2.h include
    # Wine's install script, which an unpacked root has not run, would supply this.
    install -D -t wine/drive_c/windows/system32 /usr/x86_64-w64-mingw32/lib/zlib1.dll
    local name
    for name in libffi libpcre2-8 zlib; do
        printf '%s\n' "Name: $name" 'Description:' 'Version: 99' >"pkgconfig/$name.pc"
    done
    cross_file x86_64-w64-mingw32ucrt windows x86_64 "'/usr/lib/wine/wine64'" "[properties]
pkg_config_libdir = '$folder/pkgconfig'
[built-in options]
c_args = ['-isystem', '$folder/include']
c_link_args = ['-static']"
    grep -v exe_wrapper cross.ini >glib.ini
    meson setup --cross-file glib.ini --default-library static --wrap-mode nodownload \
        --auto-features disabled -Dtests=false -Ddebug=false -Doptimization=1 -Dwarning_level=0 \
        build glib
    ninja -C build glib/libglib-2.0.a
    cat >pkgconfig/glib-2.0.pc <<END
Name: GLib
Description:
Version: $(pkg-config --modversion build/meson-private/glib-2.0.pc --maximum-traverse-depth 1)
Cflags: -isystem $folder/glib -isystem $folder/glib/glib -isystem $folder/build -isystem $folder/build/glib
Libs: $folder/build/glib/libglib-2.0.a -lws2_32 -lole32 -lwinmm -lshlwapi -luuid
END
}

[[ -e $folder/ready ]] && exit
rm -rf "$folder"
mkdir -p "$folder"
case $1 in
aarch64) aarch64 ;;
windows) windows ;;
esac
touch "$folder/ready"
