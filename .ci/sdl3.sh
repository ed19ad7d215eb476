# shellcheck shell=bash disable=SC2154
# The step of .ci/run for SDL3, which Debian 12 does not have.

sdl3_version=3.4

# Installs SDL3 from conda-forge, once, and prints a folder for pkg-config that holds only sdl3.pc.
# The others beside it, such as GLib's and X11's, would take the place of the system's.
sdl3_pkg_config_path() {
    local prefix=$cache/sdl3-$sdl3_version
    if [[ ! -f $prefix/only-sdl3/sdl3.pc ]]; then
        has_program micromamba >/dev/null ||
            fail 'the SDL3 build needs micromamba, to install SDL3 from conda-forge'
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
            "sdl3=$sdl3_version" >&2 || fail 'could not install SDL3'
        mkdir -p "$prefix/only-sdl3"
        cp "$prefix/lib/pkgconfig/sdl3.pc" "$prefix/only-sdl3"
    fi
    echo "$prefix/only-sdl3"
}

step_sdl3() {
    local build=$root/build-ci/sdl3 path
    path=$(sdl3_pkg_config_path)
    configure "$build" "${everything[@]}" -Dsdl3=enabled -Dpkg_config_path="$path" --werror \
        --buildtype=debug
    tests/tally.py "$build" --quiet --suite sdl3
}
