# shellcheck shell=bash disable=SC2154
# Builds for 64-bit Windows with MinGW, and runs the result under Wine.

mingw=x86_64-w64-mingw32
windows_prefix=$cache/windows

packages+=(
    [mingw]='gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 libz-mingw-w64-dev'
    [wine]='wine wine64 fonts-wine libgnutls30'
    [msvc_mode]='clang lld libwine-dev'
)
probes+=(
    [gcc-mingw-w64-x86-64-win32]="has_program $mingw-gcc-win32"
    [g++-mingw-w64-x86-64-win32]="has_program $mingw-g++-win32"
    [libz-mingw-w64-dev]="test -f /usr/$mingw/include/zlib.h"
    [wine64]='test -x /usr/lib/wine/wine64'
    [fonts-wine]='test -d /usr/share/wine/fonts'
    [libgnutls30]='has_shared_object libgnutls.so.30'
    [libwine-dev]='test -d /usr/include/wine'
)

build_for_windows() {
    build_source "$1" "$windows_prefix" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
        -DCMAKE_C_COMPILER=$mingw-gcc-win32 -DCMAKE_CXX_COMPILER=$mingw-g++-win32 \
        -DCMAKE_RC_COMPILER=$mingw-windres -DCMAKE_FIND_ROOT_PATH=/usr/$mingw \
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY \
        -DCMAKE_SHARED_LINKER_FLAGS=-static-libgcc "${@:2}"
}

build_windows_libraries() {
    build_for_windows libuv1 -DBUILD_TESTING=OFF
    build_for_windows libsdl2 -DSDL_STATIC=OFF -DSDL_TEST=OFF
    build_for_windows curl -DHTTP_ONLY=ON -DCURL_USE_SCHANNEL=ON -DCURL_USE_{LIBPSL,LIBSSH2}=OFF \
        -DBUILD_{CURL_EXE,TESTING}=OFF -DENABLE_UNICODE=ON
}

build_windows_test_libraries() {
    build_for_windows cmocka -DWITH_EXAMPLES=OFF
    build_for_windows jansson -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
    # The fetch tests' servers speak TLS with this. It does not describe itself to pkg-config.
    build_for_windows mbedtls -DENABLE_{PROGRAMS,TESTING}=OFF -DMBEDTLS_FATAL_WARNINGS=OFF \
        -DCMAKE_C_FLAGS_RELEASE=-O1
    cat >"$windows_prefix/lib/pkgconfig/mbedtls.pc" <<END
Name: mbedtls
Description: TLS
Version: 2
Cflags: -I$windows_prefix/include
Libs: -L$windows_prefix/lib -lmbedtls -lmbedx509 -lmbedcrypto
END
}

# zlib is Debian's own build for MinGW.
write_windows_cross_file() {
    cp "/usr/$mingw/lib/"{zlib1,libwinpthread-1}.dll "$windows_prefix/bin"
    cp "$root/.ci/cross/wine" "$windows_prefix/wine"
    cp -p "/usr/$mingw/lib/pkgconfig/zlib.pc" "$windows_prefix/lib/pkgconfig"
    write_cross_file "$windows_prefix" windows x86_64 <<END
c = '$mingw-gcc-win32'
cpp = '$mingw-g++-win32'
ar = '$mingw-gcc-ar-win32'
objcopy = '$mingw-objcopy'
strip = '$mingw-strip'
windres = '$mingw-windres'
exe_wrapper = '$windows_prefix/wine'
END
}

# prepare_for_windows [--with-tests]: gets the toolchain and the libraries, and writes cross.ini.
prepare_for_windows() {
    require core sources mingw
    build_windows_libraries
    if [[ ${1-} == --with-tests ]]; then
        require drawing
        build_windows_test_libraries
    fi
    write_windows_cross_file
}

# configure_for_windows FOLDER [MESON_OPTION...]: a build of all that Windows has.
configure_for_windows() {
    prepare_for_windows --with-tests
    configure "$1" --cross-file "$windows_prefix/cross.ini" "${everything[@]/-Dglib=*/-Dglib=disabled}" \
        "${@:2}"
}

configure_windows_tests() {
    require llvm
    configure_for_windows build-ci/windows --werror -Ddefault_library=both
}

# check_windows_abi [--record] BASELINE: SDL3 is not built here, but its headers suit any system.
check_windows_abi() {
    local sdl3_path
    sdl3_path=$(sdl3_pkg_config_path)
    compile build-ci/windows --quiet libframeloop{,-sdl2,-fetch}-1.dll
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$windows_prefix/lib/pkgconfig:$sdl3_path \
        .ci/abi.py "$@" build-ci/windows
}

step_windows() {
    require wine msvc_mode
    configure_windows_tests
    compile build-ci/windows --quiet
    check_windows_abi .ci/abi-windows.txt
    # One server for the whole run saves each test from starting Wine.
    export WINEPREFIX=$cache/wine-ci
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill' EXIT
    wineserver --persistent
    env -u DISPLAY .ci/cross/wine wineboot --init &>/dev/null
    tests/tally.py build-ci/windows --quiet --timeout-multiplier 3
}
