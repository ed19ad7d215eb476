# shellcheck shell=bash disable=SC2154,SC2016
# The checks of find_package. They are part of installed.sh, to share its build.
# shellcheck source=tests/install/cmake/common.sh
source "$here/cmake/common.sh"

add_ons=$(add_ons_of "${libraries[@]}")

# configure_in NAME [CMAKE_OPTION...]: configures that project afresh, in NAME/build.
configure_in() {
    rm -rf "$1/build"
    cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
}

# finds 'ARGUMENTS' [CMAKE_OPTION...]: find_package accepts them. It needs no compiler, so is quick.
finds() {
    project asking NONE <<<"find_package(frameloop $1)"
    configure_in asking "${@:2}"
}

every_target_works() {
    project every C <<'END'
find_package(frameloop 1.1 REQUIRED)
add_executable(app ${tests}/app/main.c)
target_link_libraries(app PRIVATE frameloop::frameloop)
include(${tests}/cmake/add-ons.cmake)
END
    configure_in every -DADD_ONS="$add_ons"
    cmake --build every/build
    app_works every/build/app
    add_ons_work every/build "$add_ons"
}

find_package_needs_no_pkg_config_for_the_shared_core() {
    cmake -S "$here/cmake/found" -B found -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    cmake --build found
    app_works found/app
}

find_package_prefers_the_shared_libraries() {
    every_target_works
    [[ $(frameloop_needed_by every/build/app) == libframeloop.so.1 ]]
}

find_package_gives_static_ones_to_cxx_alone_and_to_subdirectories() {
    project twice CXX <<'END'
set(frameloop_USE_STATIC_LIBS ON)
add_subdirectory(inner before)
find_package(frameloop REQUIRED)
find_package(frameloop REQUIRED)
add_subdirectory(inner after)
END
    project twice/inner CXX <<'END'
find_package(frameloop REQUIRED)
get_filename_component(name ${CMAKE_CURRENT_BINARY_DIR} NAME)
add_executable(${name} main.cpp)
target_link_libraries(${name} PRIVATE frameloop::frameloop)
END
    cp "$here/app/main.c" twice/inner/main.cpp
    seeing_only libuv configure_in twice
    cmake --build twice/build
    app_works twice/build/before/before
    app_works twice/build/after/after
    [[ -z $(frameloop_needed_by twice/build/after/after) ]]
}

find_package_checks_the_version() {
    local version wanted
    version=$(installed pkg-config --modversion frameloop)
    for wanted in 1 1.0 "$version EXACT" "0.5...$version" '1.0...<2'; do
        finds "$wanted REQUIRED"
    done
    for wanted in 0.9 1.999 2 '1.0 EXACT' "1.0...<$version" 1.999...3; do
        fails_saying "version: $version" finds "$wanted REQUIRED"
    done
    fails_saying 'for pointers of' finds REQUIRED -DCMAKE_SIZEOF_VOID_P=2
}

find_package_names_a_component_that_is_missing() {
    fails_saying 'The component sound is not installed' finds 'REQUIRED COMPONENTS sound'
    project optional NONE <<'END'
find_package(frameloop REQUIRED COMPONENTS frameloop OPTIONAL_COMPONENTS sound)
if(frameloop_sound_FOUND OR NOT frameloop_frameloop_FOUND)
  message(FATAL_ERROR "The components are misreported")
endif()
END
    configure_in optional
}

find_package_names_a_dependency_that_is_missing() {
    seeing_only '' fails_saying 'frameloop::frameloop needs libuv>=' \
        finds REQUIRED -Dframeloop_USE_STATIC_LIBS=ON
}

find_package_asks_for_sdl_only_if_it_is_used() {
    seeing_only '' finds REQUIRED
    seeing_only '' fails_saying 'frameloop::sdl2 needs sdl2>=' finds 'REQUIRED COMPONENTS sdl2'
    seeing_only '' fails_saying frameloop::missing-dependency::sdl2 configure_in every -DADD_ONS=sdl2
}

find_package_uses_an_sdl_target_that_the_project_makes_later() {
    project own C <<END
find_package(frameloop REQUIRED)
$(own_sdl2)
include(\${tests}/cmake/add-ons.cmake)
END
    configure_in own -DADD_ONS=sdl2
    cmake --build own/build
    app_works own/build/with-sdl2
    loads_own_sdl2 own/build/with-sdl2
}

find_package_gives_the_definitions_that_pkg_config_does() {
    cp -R "$prefix" defining
    sed -i 's/^Cflags:.*/& -DFOR_USERS=7/' defining/lib/pkgconfig/frameloop.pc
    cmake -S "$here/cmake/found" -B defined -G Ninja -DCMAKE_PREFIX_PATH="$work/defining"
    grep 'DEFINES = -DFOR_USERS=7' defined/build.ninja
}

overflow_crashes_with_each_target_of_find_package() {
    project probed 'C CXX' <<'END'
find_package(frameloop REQUIRED)
include(${tests}/cmake/overflow.cmake)
END
    configure_in probed -DADD_ONS="$add_ons" -DCMAKE_CXX_COMPILER="${compilers[-1]}"
    cmake --build probed/build
    overflows_crash probed/build/overflow-*-{C,CXX}
}

# probes_given_to ID VERSION: counts the flags for probes, if CMake takes the compiler for that one.
probes_given_to() {
    project posing C <<END
set(CMAKE_C_COMPILER_ID $1)
set(CMAKE_C_COMPILER_VERSION $2)
find_package(frameloop REQUIRED)
include(\${tests}/cmake/overflow.cmake)
END
    cmake -S posing -B posing/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >&2
    grep -c stack-clash posing/build/build.ninja
}

find_package_gives_probes_only_to_compilers_that_know_them() {
    [[ $(probes_given_to GNU 8.1) == 1 && $(probes_given_to GNU 7.5) == 0 ]]
    [[ $(probes_given_to Clang 11.0) == 1 && $(probes_given_to Clang 10.0) == 0 ]]
    [[ $(probes_given_to TinyCC 12) == 0 ]]
}

find_package_refuses_a_second_copy_of_sdl() {
    project copies NONE <<'END'
add_library(SDL2::SDL2 STATIC IMPORTED)
find_package(frameloop REQUIRED COMPONENTS sdl2)
END
    fails_saying 'two copies of SDL' configure_in copies
}

# The objects are those of the first install, so this compiles nothing.
static_package_works_when_staged_and_moved() {
    local prefix="$work/moved prefix"
    meson configure "$work/build" -Ddefault_library=static -Ddemos=disabled \
        --prefix /nowhere --libdir "lib/$(cc -print-multiarch)"
    meson install -C "$work/build" --destdir "$work/staged"
    mv staged/nowhere "$prefix"
    every_target_works
    [[ -z $(frameloop_needed_by every/build/app) ]]
}

checks+=(
    find_package_needs_no_pkg_config_for_the_shared_core
    find_package_prefers_the_shared_libraries
    find_package_gives_static_ones_to_cxx_alone_and_to_subdirectories
    find_package_checks_the_version
    find_package_names_a_component_that_is_missing
    find_package_names_a_dependency_that_is_missing
    find_package_gives_the_definitions_that_pkg_config_does
    overflow_crashes_with_each_target_of_find_package
    find_package_gives_probes_only_to_compilers_that_know_them
    static_package_works_when_staged_and_moved
)
[[ $add_ons != *sdl2* ]] || checks+=(
    find_package_asks_for_sdl_only_if_it_is_used
    find_package_uses_an_sdl_target_that_the_project_makes_later
    find_package_refuses_a_second_copy_of_sdl
)
