# shellcheck shell=bash
# Installs packages and sets up build folders, for demo/run, tests/run and .ci/run.
# Everything here prints to standard error.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# Debian's names for what each part needs.
declare -A packages=(
    [core]='gcc libc6-dev meson ninja-build pkg-config libuv1-dev'
    [sdl]='libsdl2-dev'
    [drawing]='libsdl2-dev libstb-dev fonts-dejavu-core'
    [glib]='libglib2.0-dev'
    [gtk]='libgtk-4-dev'
    [qt]='g++ qt6-base-dev'
    [glfw]='libglfw3-dev'
    [imgui]='g++ libsdl2-dev libimgui-dev fonts-dejavu-core'
    [json]='libjansson-dev'
    [codecs]='libssl-dev zlib1g-dev'
    [http]='libcurl4-openssl-dev libmicrohttpd-dev'
    [displays]='xvfb xauth xdotool weston openbox'
    [tests]='libcmocka-dev libxcb1-dev libx11-xcb1 python3 g++ cmake make git'
    [peers]='libev-dev libevent-dev libxcb-present-dev nodejs'
    [released_demos]='libsdl2-ttf-dev libsdl2-image-dev libfontconfig-dev'
    [checks]='clang clang-format clang-tidy python3-clang shellcheck valgrind gcovr'
)

# Debian has ImGui's backends only here, where minimal images tell dpkg to install nothing.
imgui_docs=/usr/share/doc/libimgui-dev

# How to find a package on any system. One with no entry is a program of the same name.
declare -A probes=(
    [gcc]='has_program cc'
    [g++]='has_program c++'
    [ninja-build]='has_program ninja'
    [nodejs]="has_program ${NODE:-node}"
    [xvfb]='has_program xvfb-run'
    [libc6-dev]='has_header stdio.h'
    [libev-dev]='has_header ev.h'
    [libcmocka-dev]='has_library cmocka'
    [libcurl4-openssl-dev]='has_library libcurl'
    [libevent-dev]='has_library libevent'
    [libfontconfig-dev]='has_library fontconfig'
    [libglfw3-dev]='has_library glfw3'
    [libimgui-dev]="test -f $imgui_docs/examples/backends/imgui_impl_sdl.cpp"
    [qt6-base-dev]='has_library Qt6Widgets'
    [libglib2.0-dev]='has_library glib-2.0'
    [libgtk-4-dev]='has_library gtk4'
    [libjansson-dev]='has_library jansson'
    [libmicrohttpd-dev]='has_library libmicrohttpd'
    [libsdl2-dev]='has_library sdl2'
    [libsdl2-image-dev]='has_library SDL2_image'
    [libsdl2-ttf-dev]='has_library SDL2_ttf'
    [libssl-dev]='has_library openssl'
    [libstb-dev]='has_header stb/stb_truetype.h'
    [libuv1-dev]='has_library libuv'
    [libx11-xcb1]='has_shared_object libX11-xcb.so.1'
    [libxcb-present-dev]='has_library xcb-present'
    [libxcb1-dev]='has_library xcb'
    [zlib1g-dev]='has_library zlib'
    [fonts-dejavu-core]='has_font DejaVuSans-Bold.ttf'
    [python3-clang]='has_module clang.cindex'
)

has_program() { command -v "$1"; }
has_library() { pkg-config --exists "$1"; }
has_header() { cc -E -include "$1" -x c /dev/null; }
has_shared_object() { [[ $(cc -print-file-name="$1") == /* ]]; }
has_font() { [[ -n $(find /usr/share/fonts /usr/local/share/fonts -name "$1") ]]; }
has_module() { /usr/bin/python3 -c "import $1"; }

fail() {
    echo "$0: $*" >&2
    exit 1
}

# require PART...: installs what the parts lack, or else names it and exits.
require() {
    local part package missing=() as_root=()
    required=$*
    for part; do
        for package in ${packages[$part]}; do
            [[ " ${missing[*]} " == *" $package "* ]] && continue
            ${probes[$package]:-has_program $package} &>/dev/null || missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0

    has_program apt-get >/dev/null ||
        fail "install your system's equivalents of these Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        has_program sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "$0: installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    # One broken source fails the update, though the others may well have what is needed.
    "${as_root[@]}" apt-get update -qq >&2 || :
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends --reinstall \
        -o "DPkg::Options::=--path-include=$imgui_docs*" "${missing[@]}" </dev/null >&2 ||
        fail "could not install: ${missing[*]}"
}

require_everything() {
    require core sdl drawing glib gtk qt glfw imgui json codecs http displays tests "$@"
}

# With these options a dependency that is missing is an error, not a part left out.
# shellcheck disable=SC2034
everything=(-Dsdl2=enabled -Dglib=enabled -Dfetch=enabled -Ddemos=enabled -Dtests=enabled)

# configure FOLDER [MESON_OPTION...]: sets up a build, again only if what it rests on has changed.
configure() {
    local folder=$1 log mode=()
    local stamp=$folder/configured-for key="$root ${required-} $*"
    shift
    if [[ -f $folder/build.ninja ]]; then
        [[ -f $stamp && $(<"$stamp") == "$key" ]] && return
        mode=(--reconfigure)
    fi
    echo "$0: setting up ${folder#"$root"/}" >&2
    log=$(meson setup "${mode[@]}" "$folder" "$root" "$@" 2>&1) || fail "Meson failed:"$'\n'"$log"
    echo "$key" >"$stamp"
}

# compile FOLDER [TARGET...]
compile() {
    ninja -C "$@" >&2
}

# version_of FOLDER: prints the version of frameloop that a build is of.
version_of() {
    meson introspect --projectinfo "$1" |
        python3 -c 'import json, sys; print(json.load(sys.stdin)["version"])'
}
