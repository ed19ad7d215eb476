# shellcheck shell=bash disable=SC2154
# The steps of .ci/run for other Unix systems: the portable platform, musl, arm64, i386 and macOS.

packages+=(
    [cross_tests]='libcmocka-dev libjansson-dev python3'
    [musl]='musl-tools'
    [arm64]='gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user'
    [i386]='gcc-i686-linux-gnu libc6-dev-i386-cross qemu-user'
)
probes+=(
    [musl-tools]='has_program musl-gcc'
    [qemu-user]='has_program qemu-aarch64'
    [gcc-aarch64-linux-gnu]='has_program aarch64-linux-gnu-gcc'
    [gcc-i686-linux-gnu]='has_program i686-linux-gnu-gcc'
    [libc6-dev-arm64-cross]='test -f /usr/aarch64-linux-gnu/include/stdio.h'
    [libc6-dev-i386-cross]='test -f /usr/i686-linux-gnu/include/stdio.h'
)

zig_version=0.15.2
core_alone=(--werror -D{sdl2,glib,fetch,demos}"=disabled")

# cross_suite NAME [MESON_OPTION...]: runs the core and conformance suites on that toolchain.
cross_suite() {
    configure "build-ci/$1" --cross-file "$cache/$1/cross.ini" "${core_alone[@]}" -Dtests=enabled \
        -Doptimization=1 -Ddebug=false "${@:2}"
    tests/tally.py "build-ci/$1" --quiet --suite core --suite conformance --timeout-multiplier 4
}

step_posix() {
    require_everything
    configure build-ci/posix -Dplatform=posix "${everything[@]}" --werror --buildtype=debug
    # The other suites reach the platform only through what these test.
    tests/tally.py build-ci/posix --quiet \
        --suite={core,conformance,platform,io,watch,embed,stress,display,fetch}
}

step_musl() {
    local prefix=$cache/musl folder
    require core cross_tests sources musl
    # musl-gcc hides the kernel's headers, which a musl system has in its own include folder.
    mkdir -p "$prefix/kernel"
    for folder in linux asm-generic "$(cc -print-multiarch)/asm"; do
        ln -sfn "/usr/include/$folder" "$prefix/kernel/${folder##*/}"
    done
    local options=(-DCMAKE_C_COMPILER=musl-gcc -DCMAKE_C_FLAGS="-isystem $prefix/kernel")
    build_source libuv1 "$prefix" "${options[@]}" -DBUILD_TESTING=OFF
    build_source cmocka "$prefix" "${options[@]}" -DWITH_EXAMPLES=OFF
    build_source jansson "$prefix" "${options[@]}" -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF \
        -DJANSSON_WITHOUT_TESTS=ON
    # There is no C++ library for it, and Meson would take the system's own compiler.
    write_cross_file "$prefix" linux "$(uname -m)" <<END
c = ['musl-gcc', '-isystem', '$prefix/kernel']
cpp = 'false'
ar = 'gcc-ar'
strip = 'strip'
END
    cross_suite musl
}

# emulated_suite ARCHITECTURE TRIPLET CPU_FAMILY QEMU: on Debian's own libraries for it. They are
# unpacked and not installed, since that could upgrade this system's C library.
emulated_suite() {
    local prefix=$cache/$1 package
    require core cross_tests "$1"
    if [[ ! -d $prefix/lib ]]; then
        rm -rf "$prefix" && mkdir -p "$prefix"
        (cd "$prefix" && private_apt deb "$1" download libuv1{,-dev} libcmocka{0,-dev} libjansson{4,-dev})
        for package in "$prefix"/*.deb; do
            dpkg-deb --extract "$package" "$prefix"
        done
        sed -i "s|/usr|$prefix/usr|g" "$prefix"/usr/lib/*/pkgconfig/*.pc
        ln -s "$prefix"/usr/lib/*-linux-gnu "$prefix/lib"
    fi
    write_cross_file "$prefix" linux "$3" <<END
c = '$2-gcc'
ar = '$2-gcc-ar'
objcopy = '$2-objcopy'
strip = '$2-strip'
exe_wrapper = ['$4', '-L', '/usr/$2', '-E', 'LD_LIBRARY_PATH=/usr/$2/lib:$prefix/lib']
END
    cross_suite "$1"
}

step_arm64() {
    emulated_suite arm64 aarch64-linux-gnu aarch64 qemu-aarch64
}

step_i386() {
    emulated_suite i386 i686-linux-gnu x86 qemu-i386
}

# Nothing here can run the result.
step_macos() {
    local prefix=$cache/macos zig=$cache/zig-$zig_version/bin/zig
    require core sources llvm
    if [[ ! -x $zig ]]; then
        has_program micromamba >/dev/null ||
            fail 'the macOS build needs micromamba, to install zig from conda-forge'
        micromamba create -q -y -p "${zig%/bin/zig}" --override-channels -c conda-forge \
            "zig=$zig_version" >&2
    fi
    mkdir -p "$prefix"
    cp .ci/cross/zig-for-macos "$prefix/cc"
    ln -sf cc "$prefix/ar"
    ln -sf "$zig" "$prefix/zig"
    build_source libuv1 "$prefix" -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 \
        -DCMAKE_C_COMPILER="$prefix/cc" -DCMAKE_AR="$prefix/ar" -DCMAKE_RANLIB=/bin/true \
        -DCMAKE_INSTALL_NAME_TOOL=/bin/true -DBUILD_TESTING=OFF
    write_cross_file "$prefix" darwin aarch64 <<END
c = '$prefix/cc'
ar = '$prefix/ar'
END
    configure build-ci/macos --cross-file "$prefix/cross.ini" "${core_alone[@]}" -Dtests=disabled \
        -Ddefault_library=both
    compile build-ci/macos --quiet

    local library exports strays
    for library in build-ci/macos/libframeloop.{dylib,a}; do
        "$prefix/cc" -Wall -Werror -I{scheduler,webapi}/include tests/install/app/main.c "$library" \
            "$prefix/lib/libuv.dylib" -o "build-ci/macos/app-${library##*.}"
        exports=$(llvm-nm --extern-only --defined-only --format=just-symbols "$library")
        # The other names are the linker's own, and the heading of an archive's member.
        strays=$(grep -vE '^(_floop_|__mh_|___dso_handle$|$)|:$' <<<"$exports" || :)
        [[ -z $strays ]] || fail "$library exports these too:"$'\n'"$strays"
    done
}
