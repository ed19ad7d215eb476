# shellcheck shell=bash disable=SC2154
# What the tests of find_package and FetchContent share.

# project NAME LANGUAGE: makes a CMake project of standard input. It can name this folder ${tests}.
project() {
    mkdir -p "$1"
    {
        echo 'cmake_minimum_required(VERSION 3.16)'
        echo "project(${1##*/} $2)"
        echo "set(tests \"$here\")"
        cat
    } >"$1/CMakeLists.txt"
}

# fails_saying TEXT COMMAND...: CMake may break the text's lines anywhere.
fails_saying() {
    local said
    if said=$("${@:2}" 2>&1); then
        return 1
    fi
    [[ $(tr -s ' \n' ' ' <<<"$said") == *"$1"* ]]
}

# seeing_only PACKAGES COMMAND...: runs it as if pkg-config knew no other package.
seeing_only() {
    local folder package
    folder=$(mktemp -d -p "$work")
    for package in $1; do
        cp "$(pkg-config --variable pcfiledir "$package")/$package.pc" "$folder"
    done
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$folder "${@:2}"
}

# frameloop_needed_by PROGRAM: the names of frameloop's shared libraries that it loads, on one line.
frameloop_needed_by() {
    objdump -p "$1" | awk '$1 == "NEEDED" && /frameloop/ { print $2 }' | sort | xargs
}

# add_ons_of LIBRARY...: the names of their components, as a CMake list.
add_ons_of() {
    printf '%s\n' "$@" | sed -n 's/^frameloop-//p' | paste -sd ';'
}

# add_ons_work BUILD LIST: runs each program that add-ons.cmake made of the list.
add_ons_work() {
    local add_on
    for add_on in ${2//;/ }; do
        app_works "$1/with-$add_on"
    done
}

# own_sdl2: CMake code for a project's own SDL2::SDL2, which exists only once the project is built,
# as a fetched one does. It is a copy of the system's, in own-sdl/ of the build folder.
own_sdl2() {
    cat <<END
set(own "\${CMAKE_BINARY_DIR}/own-sdl")
file(MAKE_DIRECTORY "\${own}/include")
add_custom_target(make-sdl BYPRODUCTS "\${own}/libSDL2-2.0.so.0"
  COMMAND cp -pRL "$(pkg-config --variable includedir sdl2)/SDL2/." "\${own}/include"
  COMMAND cp -pL "$(pkg-config --variable libdir sdl2)/libSDL2-2.0.so.0" "\${own}")
add_library(SDL2::SDL2 SHARED IMPORTED GLOBAL)
add_dependencies(SDL2::SDL2 make-sdl)
set_target_properties(SDL2::SDL2 PROPERTIES
  IMPORTED_LOCATION "\${own}/libSDL2-2.0.so.0" INTERFACE_INCLUDE_DIRECTORIES "\${own}/include")
END
}

loads_own_sdl2() {
    [[ $(ldd "$1") == */own-sdl/libSDL2* ]]
}
