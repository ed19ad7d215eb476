#!/usr/bin/env bash
# Builds the release archive on a system where libuv is the only library to be found.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/install/cmake/common.sh
source "$here/cmake/common.sh"

meson_dist_makes_an_archive() {
    make_repository upstream
    meson setup dist upstream -Dauto_features=disabled
    meson dist -C dist --no-tests --formats gztar
    mkdir unpacked
    tar -xf dist/meson-dist/frameloop-*.tar.gz -C unpacked --strip-components 1
}

core_alone_installs_from_it() {
    mkdir only-libuv
    cp "$(pkg-config --variable pcfiledir libuv)/libuv.pc" only-libuv
    # Meson would otherwise ask these, once pkg-config has said no.
    printf '%s\n' '[binaries]' "cmake = 'false'" "sdl2-config = 'false'" >no-fallbacks.ini
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$work/only-libuv \
        install_from unpacked --native-file no-fallbacks.ini --buildtype plain
    [[ $(ls "$prefix/lib/pkgconfig") == frameloop.pc ]]
}

meson_project_finds_the_installed_core() {
    installed meson setup app "$here/app"
    meson compile -C app
    app_works installed app/app
}

cmake_is_told_what_this_install_lacks() {
    local configure=(cmake -S "$here/cmake/found" -B found -DCMAKE_PREFIX_PATH="$prefix")
    fails_saying 'has only the shared libraries' "${configure[@]}" -Dframeloop_USE_STATIC_LIBS=ON
    "${configure[@]}" -Dframeloop_USE_STATIC_LIBS=OFF
    cmake --build found
    app_works found/app
}

run_checks meson_dist_makes_an_archive core_alone_installs_from_it \
    meson_project_finds_the_installed_core cmake_is_told_what_this_install_lacks
