# shellcheck shell=bash disable=SC2154
# Builds for the web with Emscripten. It needs setup.sh and debian.sh.

web_prefix=$cache/web

packages+=([web]='emscripten nodejs python3 dpkg-dev' [browser]='chromium')
probes+=([emscripten]='has_program emcc')

# Debian's Emscripten runs its optimiser on Debian's modules, which another Node would not find.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

# web_library PACKAGE NAME HEADERS FLAGS FOLDERS: installs the C files in the folders of a source
# package as a library, again only if anything differs. Under Emscripten, the probes of a library's
# own CMake build take several times as long as this.
web_library() {
    local package=$1 name=$2 headers=$3 flags=$4 folders=$5 source key version
    local home=$web_prefix/$name stamp=$web_prefix/$name/built
    key="$* $(emcc -dumpversion)"
    [[ -f $stamp && $(<"$stamp") == "$key" ]] && return
    echo "$0: building $package in $web_prefix" >&2
    source=$(debian_source "$package") || exit
    version=$(dpkg-parsechangelog --file "$source/debian/changelog" --show-field Version)
    rm -rf "$home"
    mkdir -p "$home"/{include,objects} "$web_prefix/lib/pkgconfig"
    # shellcheck disable=SC2086 # These are lists of words and patterns.
    (
        cd "$source" && cp $headers "$home/include" && cd "$home/objects" &&
            (cd "$source" && find $folders -maxdepth 1 -name '*.c' -printf "$source/%p\0") |
            xargs -0 -n 16 -P "$(nproc)" emcc -O2 -w -c -I../include $flags &&
            emar rcs "$web_prefix/lib/lib$name.a" ./*.o
    ) >&2 || fail "could not build $package"
    rm -r "$home/objects"
    cat >"$web_prefix/lib/pkgconfig/$name.pc" <<END
Name: $name
Description: $package, for the web
Version: ${version%%[+-]*}
Cflags: -I$home/include
Libs: -L$web_prefix/lib -l$name
END
    echo "$key" >"$stamp"
}

build_web_libraries() {
    local sdl_folders=(src src/{atomic,cpuinfo,dynapi,events,file,hidapi,libm,stdlib}
        src/{audio,joystick,locale,misc,power,video}{,/emscripten} src/{audio,video}/dummy
        src/{haptic,sensor}{,/dummy} src/render{,/opengles2,/software} src/thread{,/generic}
        src/timer{,/unix} src/{audio/disk,filesystem/emscripten,loadso/dlopen,video/yuv2rgb})
    web_library libsdl2 sdl2 'include/*.h' '' "${sdl_folders[*]}"
    # Its own build would write this header.
    echo '#define HAVE_STDINT_H 1' >"$web_prefix/jansson_private_config.h"
    web_library jansson jansson 'src/jansson.h android/jansson_config.h' '-I../.. -DHAVE_CONFIG_H' src
}

# configure_for_web FOLDER [MESON_OPTION...]: gets the toolchain and the libraries first.
configure_for_web() {
    require core web drawing
    build_web_libraries
    write_cross_file "$web_prefix" emscripten wasm32 <<END
c = 'emcc'
cpp = 'em++'
ar = 'emar'
strip = 'true'
exe_wrapper = 'node'
END
    configure "$1" --cross-file "$web_prefix/cross.ini" "${@:2}"
}
