#!/usr/bin/env bash
# usage: windows.sh BUILD
# Makes the Windows package, and uses it as a program outside the checkout would. In place of Visual
# Studio there is clang's MSVC mode, with Wine's versions of Microsoft's headers and libraries.
build=$(realpath "$1")
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/install/cmake/common.sh
source "$here/cmake/common.sh"

package=$work/package
system_headers=(/usr/include/wine/wine/{msvcrt,windows})
system_libraries=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows
libraries=${XDG_CACHE_HOME:-$HOME/.cache}/frameloop/windows/lib
# Wine's headers lack a macro that libuv uses, and the annotations that SDL does. They also
# define a function that clang has built in.
mending=(-D_UCRT -DWSAAPI= -DSDL_DISABLE_ANALYZE_MACROS -D_InterlockedCompareExchange128=exchange)
mingw=x86_64-w64-mingw32
unset WINEPATH

cl() {
    clang --driver-mode=cl --target=x86_64-pc-windows-msvc /W4 /WX -Wgnu "${mending[@]}" \
        "${system_headers[@]/#//imsvc}" /I"$package/include" /imsvc"$package/include/SDL2" "$@"
}

# run PROGRAM: runs it beside the package's DLLs, with none of the build's in reach.
run() {
    cp "$package"/bin/*.dll .
    WINE_LIBRARIES='' "$root/.ci/cross/wine" "$1" | tr -d '\r'
}

one_command_makes_the_zip() {
    local zip
    zip=$("$root/.ci/package-windows" "$build/package")
    python3 -m zipfile --extract "$zip" unpacked
    mv unpacked/frameloop-* "$package"
}

it_holds_the_manual() {
    diff -r "$root/docs" "$package/docs"
    cmp "$root/CHANGELOG.md" "$package/CHANGELOG.md"
}

# Compilers for Windows probe unasked. Microsoft's does not know the flag, and it can crash MinGW's.
it_asks_for_no_stack_probes() {
    [[ $(cat "$package"/lib/pkgconfig/frameloop*.pc) != *stack-clash* ]]
}

each_header_compiles_alone_and_after_windows_h() {
    local header name
    for header in "$package"/include/frameloop/*.h; do
        name=${header##*/}
        echo "#include <frameloop/$name>" >"$name.c"
    done
    printf '#include <%s>\n' winsock2.h windows.h | cat - ./*.h.c >all.h.c
    cl /Zs /std:c11 ./*.h.c
    cl /Zs /std:c++14 /TP ./*.h.c
}

# clang accepts these even in its MSVC mode.
headers_use_nothing_of_gnu_or_posix() {
    cl /E /d1PP all.h.c | awk '/^#(line)? [0-9]/ { ours = /include\/frameloop\//; next } ours' >ours
    grep -q floop_create ours
    grep -E '__attribute|typeof|__builtin|__extension|\(\{|\b(ssize|pid|off|mode)_t\b' ours >gnu || :
    cat gnu
    [[ ! -s gnu ]]
}

both_compilers_read_the_headers_alike() {
    "$root/.ci/msvc_abi.py" "$package" "${mending[@]}" "${system_headers[@]/#/-isystem}"
}

# It also takes every function that the headers declare, so it starts only if each DLL loads.
program_links_as_in_visual_studio() {
    local wanted
    mapfile -t wanted < <(cat "$package"/include/frameloop/*.h | tr '\n' ' ' |
        grep -oP 'FLOOP_API [\w *]*?\Kfloop_\w+(?=\()')
    cl /c /GS- /Zl /Fomain.obj -- "$here/app/main.c"
    echo 'int _fltused;' >runtime.c # Microsoft's runtime has this.
    cl /c /Zl runtime.c
    lld-link /nodefaultlib /entry:mainCRTStartup /out:msvc.exe {main,runtime}.obj "${wanted[@]/#//include:}" \
        /include:SDL_Init /include:uv_version "$package"/lib/*.lib \
        "$system_libraries"/lib{ucrtbase,kernel32}.a
    app_works run msvc.exe
}

program_links_with_mingw() {
    $mingw-gcc-win32 -Wall -Wextra -Werror -I"$package/include" "$here/app/main.c" \
        -L"$package/lib" -lframeloop -o mingw.exe
    app_works run mingw.exe
}

cmake_finds_it_with_no_pkg_config() {
    project with-mingw C <<'END'
find_package(frameloop 1.1 REQUIRED COMPONENTS sdl2 fetch)
include(${tests}/cmake/add-ons.cmake)
END
    cmake -S with-mingw -B with-mingw/build -G Ninja -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER=$mingw-gcc-win32 -DCMAKE_PREFIX_PATH="$package" \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DADD_ONS='sdl2;fetch'
    cmake --build with-mingw/build
    cp with-mingw/build/*.exe .
    app_works run with-sdl2.exe
    app_works run with-fetch.exe
}

# With no compiler, CMake names libraries as it does for Microsoft's.
cmake_gives_visual_studio_its_import_libraries() {
    project for-msvc NONE <<'END'
find_package(frameloop 1.1 REQUIRED)
foreach(name frameloop sdl2 fetch bundled::sdl2)
  get_target_property(library frameloop::${name} IMPORTED_IMPLIB)
  get_target_property(dll frameloop::${name} IMPORTED_LOCATION)
  if(NOT library MATCHES "[.]lib$" OR NOT EXISTS "${library}" OR NOT EXISTS "${dll}")
    message(FATAL_ERROR "frameloop::${name} has ${library} and ${dll}")
  endif()
endforeach()
END
    cmake -S for-msvc -B for-msvc/build -G Ninja -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_PREFIX_PATH="$package"
}

core_needs_only_libuv_and_windows() {
    $mingw-objdump -p "$package"/bin/libframeloop-1.dll | sed -n 's/.*DLL Name: //p' >needed
    grep libuv.dll needed
    [[ -z $(sed -E '/^(libuv|msvcrt|kernel32|user32|ws2_32|ntdll|advapi32)\.dll$/Id' needed) ]]
}

# The program also defines every name that the libraries use inside.
static_libraries_link_and_clash_with_nothing() {
    $mingw-nm --defined-only -j "$build"/libframeloop{,-sdl2,-fetch}.a | grep -E '^[a-z]\w*$' |
        grep -vE '^floop_|printf$' | sort -u | sed 's/.*/int &;/' >names.c
    [[ -s names.c ]]
    local flags
    flags=$(PKG_CONFIG_LIBDIR=$build/meson-uninstalled:$libraries/pkgconfig \
        pkg-config --static --cflags --libs frameloop-{sdl2,fetch} | sed -E 's/ -(Dmain=|lSDL2main|mwindows)\S*//g')
    xargs $mingw-gcc-win32 -fno-builtin "$here/app/main.c" names.c -o static.exe \
        -Wl,--whole-archive "$build"/libframeloop{,-sdl2,-fetch}.a -Wl,--no-whole-archive <<<"$flags"
    $mingw-objdump -p static.exe >described
    [[ $(grep -ciE 'libframeloop|\] floop_' described) == 0 ]]
    app_works run static.exe
}

run_checks one_command_makes_the_zip it_holds_the_manual it_asks_for_no_stack_probes \
    each_header_compiles_alone_and_after_windows_h \
    headers_use_nothing_of_gnu_or_posix both_compilers_read_the_headers_alike \
    program_links_as_in_visual_studio program_links_with_mingw core_needs_only_libuv_and_windows \
    cmake_finds_it_with_no_pkg_config cmake_gives_visual_studio_its_import_libraries \
    static_libraries_link_and_clash_with_nothing
