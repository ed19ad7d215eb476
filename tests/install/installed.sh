#!/usr/bin/env bash
# usage: installed.sh LIBRARY...
# Installs the libraries, shared and static, and uses them as a program outside the checkout would.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

libraries=("$@")
strict=(-Wall -Wextra -Werror)

# No program can use both SDLs, so the libraries form groups that can be used together.
groups=("${libraries[*]/frameloop-sdl3/}")
[[ ${libraries[*]} == *sdl3* ]] && groups+=(frameloop-sdl3)

# headers_of GROUP PATTERN: the names of the installed headers that a user of the group may include.
headers_of() {
    local names
    names=$(find "$prefix/include/frameloop" -maxdepth 1 -name "$2" -printf '%f\n' | sort)
    case $1 in
    *sdl3*) grep '^sdl3' <<<"$names" ;;
    *sdl2*) grep -v '^sdl3' <<<"$names" ;;
    *) grep -v '^sdl' <<<"$names" ;;
    esac
}

# symbols NM_ARG...: the names of the symbols that a file defines, one a line.
symbols() {
    nm --defined-only --portability "$@" | awk 'NF > 2 && $2 != "A" { print $1 }' | sort -u
}

meson_installs() {
    install_from "$root" -Ddefault_library=both -Dtests=disabled
}

shared_library_links_through_pkg_config() {
    build_with frameloop cc "${strict[@]}" "$here/app/main.c" -o shared
    objdump -p shared | grep 'NEEDED *libframeloop\.so\.1$'
    app_works installed ./shared
}

# The program also defines every name that the library uses inside.
static_library_links_and_clashes_with_nothing() {
    symbols "$prefix/lib/libframeloop.a" | grep -E '^[a-z]\w*$' | grep -v '^floop_' >names
    [[ -s names ]]
    sed 's/.*/int &;/' names >names.c
    local flags
    flags=$(installed pkg-config --static --cflags --libs frameloop)
    xargs cc -fno-builtin -fno-common "$here/app/main.c" names.c -o static \
        <<<"${flags/-lframeloop/-l:libframeloop.a}"
    app_works ./static
}

cmake_finds_it_through_pkg_config() {
    installed cmake -S "$here/app" -B cmake -G Ninja
    cmake --build cmake
    app_works installed cmake/app
}

cxx_program_builds() {
    build_with frameloop c++ "${strict[@]}" -std=c++11 -pedantic -x c++ "$here/app/main.c" -o cxx
    app_works installed ./cxx
}

overflow_corrupts_without_stack_probes() {
    cc -O2 -fno-stack-clash-protection -I"$prefix/include" "$here/app/overflow.c" \
        -L"$prefix/lib" -lframeloop -o unprobed
    [[ $(installed ./unprobed 2>&1) == *corrupted ]]
}

overflow_crashes_with_the_flags_of_each_library() {
    local library compiler
    for library in "${libraries[@]}"; do
        build_with "$library" cc "${strict[@]}" -O2 "$here/app/overflow.c" -o "overflow-$library"
    done
    for compiler in "${compilers[@]}"; do
        build_with frameloop "$compiler" "${strict[@]}" -O2 -x c++ "$here/app/overflow.c" \
            -o "overflow-$compiler"
    done
    installed overflows_crash ./overflow-*
}

each_header_compiles_alone_as_strict_c_and_as_cxx() {
    local group header check=("${strict[@]}" -pedantic -fsyntax-only)
    for group in "${groups[@]}"; do
        rm -f ./*.h.c
        for header in $(headers_of "$group" '*.h'); do
            [[ $header == uv.h ]] && echo '#define _GNU_SOURCE 1' >"$header.c"
            echo "#include <frameloop/$header>" >>"$header.c"
        done
        build_with "$group" cc "${check[@]}" -std=c11 ./*.h.c
        build_with "$group" c++ "${check[@]}" -std=c++11 -x c++ ./*.h.c
    done
}

# Qt makes macros of some plain words, so no header may use one as a name.
headers_compile_after_those_of_qt() {
    local group
    for group in "${groups[@]}"; do
        {
            echo '#include <QObject>'
            printf '#ifndef %s\n#error This keyword is off\n#endif\n' signals slots emit foreach forever
            headers_of "$group" '*.h*' | sed 's|.*|#include <frameloop/&>|'
        } >after_qt.cpp
        build_with "$group Qt6Core" c++ "${strict[@]}" -std=c++17 -fPIC -fsyntax-only after_qt.cpp
    done
}

only_versioned_floop_symbols_are_exported() {
    local library
    for library in "${libraries[@]}"; do
        objdump -p "$prefix/lib/lib$library.so" | grep "SONAME *lib$library\.so\.1$"
        symbols --dynamic "$prefix/lib/lib$library.so" | sed 's/@@FRAMELOOP_[0-9.]*$/ ok/' >exported
        # Link-time optimisation leaves a marker, FILE.c.HASH, in the debug information.
        symbols --extern-only "$prefix/lib/lib$library.a" | sed '/\.c\./d; s/$/ ok/' | diff exported -
        [[ -s exported && -z $(sed '/^floop_/d' exported) ]]
    done
}

# Taking each address from C++ also shows that each is declared extern "C".
every_declared_function_is_exported() {
    local group declaring renaming
    for group in "${groups[@]}"; do
        declaring=$(headers_of "$group" '*.h') renaming=
        # sdl3.h takes most of its declarations from sdl.h, and renames them.
        [[ $group == *sdl3* ]] && declaring+=' sdl.h' renaming=s/floop_sdl_/floop_sdl3_/
        {
            headers_of "$group" '*.h' | sed 's|.*|#include <frameloop/&>|'
            (cd "$prefix/include/frameloop" && xargs cat <<<"$declaring") | tr '\n' ' ' |
                grep -oP 'FLOOP_API [\w *]*?\Kfloop_\w+(?=\()' | sed "$renaming" | tee -a declared |
                sed 's/.*/auto use_& = \&&;/'
            echo 'int main() {}'
        } >everything.cpp
        build_with "$group" c++ everything.cpp -o everything
        installed ./everything
    done
    symbols --dynamic "$prefix"/lib/libframeloop*.so | sed 's/@.*//' | diff - <(sort -u declared)
}

core_links_only_libuv_and_libc() {
    objdump -p "$prefix/lib/libframeloop.so" | awk '$1 == "NEEDED" { print $2 }' >needed
    [[ -s needed && -z $(sed -E '/^(libuv\.|libc\.|libpthread\.|ld-)/d' needed) ]]
}

manual_is_installed() {
    local manual=$prefix/share/doc/frameloop
    diff -r "$root/docs" "$manual/docs"
    cmp "$root/README.md" "$manual/README.md"
    cmp "$root/CHANGELOG.md" "$manual/CHANGELOG.md"
}

links_of_the_installed_changelog_lead_somewhere() {
    PYTHONPATH=$root/tests/docs python3 -B -c 'import links, pathlib, sys
links.check_links(pathlib.Path(sys.argv[1]))' "$prefix/share/doc/frameloop/CHANGELOG.md"
}

version_is_the_same_everywhere() {
    local library version
    version=$(sed -n 's/^#define FLOOP_VERSION_[A-Z]* //p' "$prefix/include/frameloop/version.h" |
        paste -sd .)
    [[ $(grep -m 1 '^## ' "$root/CHANGELOG.md") == "## $version" ]]
    for library in "${libraries[@]}"; do
        installed pkg-config --exact-version "$version" "$library"
        [[ -f $prefix/lib/lib$library.so.$version ]]
    done
}

compare_demo_is_installed() {
    installed "$prefix/bin/floop-compare" --help
}

checks=(
    meson_installs
    shared_library_links_through_pkg_config
    static_library_links_and_clashes_with_nothing
    cmake_finds_it_through_pkg_config
    cxx_program_builds
    overflow_corrupts_without_stack_probes
    overflow_crashes_with_the_flags_of_each_library
    each_header_compiles_alone_as_strict_c_and_as_cxx
    only_versioned_floop_symbols_are_exported
    every_declared_function_is_exported
    core_links_only_libuv_and_libc
    manual_is_installed
    links_of_the_installed_changelog_lead_somewhere
    version_is_the_same_everywhere
)
[[ ${WITH_COMPARE-} ]] && checks+=(compare_demo_is_installed)
[[ ${WITH_QT-} ]] && checks+=(headers_compile_after_those_of_qt)
# shellcheck source=tests/install/cmake/find_package.sh
source "$here/cmake/find_package.sh"
# shellcheck source=tests/install/cpp/checks.sh
source "$here/cpp/checks.sh"
run_checks "${checks[@]}"
