#!/usr/bin/env bash
# usage: fetch_content.sh LIBRARY...
# Builds frameloop as part of a CMake project, fetched from a git URL or added as a subdirectory.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/install/cmake/common.sh
source "$here/cmake/common.sh"

add_ons=$(add_ons_of "$@")
commands=fetched/_deps/frameloop-build/meson/compile_commands.json

# SDL's headers are slow to compile, so its add-on is left to the second build.
fetched_with_make_it_gives_static_targets() {
    local others
    others=$(tr ';' '\n' <<<"$add_ons" | sed /^sdl/d | paste -sd ';')
    make_repository upstream
    ln -s "$(command -v cc)" chosen-cc
    cmake -S "$here/cmake/fetched" -B fetched -G 'Unix Makefiles' -DADD_ONS="$others" \
        -DFRAMELOOP_MESON_OPTIONS='-Dsdl2=disabled;-Dsdl3=disabled' \
        -DFRAMELOOP_URL="file://$work/upstream" -DFRAMELOOP_COMMIT="$(git -C upstream rev-parse HEAD)" \
        -DCMAKE_C_COMPILER="$work/chosen-cc" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-DFOR_DEBUG
    cmake --build fetched --parallel 2
    app_works fetched/app
    add_ons_work fetched "$others"
    [[ -z $(frameloop_needed_by fetched/app) ]]
}

it_follows_the_compiler_and_build_type_and_brings_no_tests_or_demos() {
    [[ $(grep -c '"command"' $commands) == $(grep -c "$work/chosen-cc .*-DFOR_DEBUG" $commands) ]]
    [[ $(grep -cE 'frameloop-src/(demo|tests)/|-Werror|-flto' $commands) == 0 ]]
    cmake fetched -DCMAKE_BUILD_TYPE=Release
    grep -q -- '-O3 -DNDEBUG' $commands
    [[ $(grep -c FOR_DEBUG $commands) == 0 ]]
}

added_with_ninja_it_is_shared_and_serves_cxx_alone() {
    project added CXX <<END
$([[ $add_ons != *sdl2* ]] || own_sdl2)
add_subdirectory("$work/upstream" frameloop)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE frameloop::frameloop)
if(TARGET SDL2::SDL2)
  add_executable(with-sdl2 main.cpp sdl.cpp)
  target_link_libraries(with-sdl2 PRIVATE frameloop::sdl2)
endif()
include(\${tests}/cmake/overflow.cmake)
END
    cp "$here/app/main.c" added/main.cpp
    printf '%s\n' '#include <frameloop/sdl.h>' 'auto ours = floop_sdl_attach;' >added/sdl.cpp
    seeing_only libuv cmake -S added -B 'added/a build' -G Ninja -DBUILD_SHARED_LIBS=ON
    cmake --build 'added/a build'
    app_works 'added/a build/app'
    [[ $(frameloop_needed_by 'added/a build/app') == libframeloop.so.1 ]]
}

overflow_crashes_with_each_target() {
    overflows_crash fetched/overflow-*-C 'added/a build/overflow-frameloop-CXX'
}

it_is_built_on_the_sdl_target_of_the_project() {
    app_works 'added/a build/with-sdl2'
    loads_own_sdl2 'added/a build/with-sdl2'
    ninja -C 'added/a build/frameloop/meson' -t deps >headers
    grep -q own-sdl/include/SDL.h headers
}

a_changed_source_reaches_the_program() {
    echo 'const char *const added_later = "a later change";' >>upstream/webapi/create.c
    cmake --build 'added/a build' --target app
    grep -q 'a later change' 'added/a build/frameloop/meson/libframeloop.so.1'
}

what_is_missing_is_named() {
    project lacking C <<<"add_subdirectory(\"$work/upstream\" frameloop)"
    local configure=(cmake -S lacking -B lacking/build)
    seeing_only '' fails_saying 'Dependency "libuv" not found' "${configure[@]}"
    seeing_only libuv fails_saying 'Dependency "libcurl" not found' "${configure[@]}" \
        -DFRAMELOOP_MESON_OPTIONS=-Dfetch=enabled
    fails_saying 'Install it, or set FRAMELOOP_MESON' "${configure[@]}" -DFRAMELOOP_MESON=OFF
    fails_saying 'use Meson' cmake -S upstream -B alone
}

checks=(
    fetched_with_make_it_gives_static_targets
    it_follows_the_compiler_and_build_type_and_brings_no_tests_or_demos
    added_with_ninja_it_is_shared_and_serves_cxx_alone
    overflow_crashes_with_each_target
    a_changed_source_reaches_the_program
    what_is_missing_is_named
)
[[ $add_ons == *sdl2* ]] && checks+=(it_is_built_on_the_sdl_target_of_the_project)
run_checks "${checks[@]}"
