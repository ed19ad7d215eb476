#!/usr/bin/env bash
# usage: installed.sh SDL3_PKG_CONFIG_FOLDER
# Installs both SDL add-ons, and uses them from outside the checkout: rightly, and mixed in each way.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/../../install/common.sh"

export PKG_CONFIG_PATH=$1${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH} SDL_VIDEODRIVER=dummy
strict=(-Wall -Wextra -Wredundant-decls -Wno-unused-parameter -Werror)
# With this flag SDL3's headers are visible, as they are where a system has both SDLs.
sdl3_visible=-I$(pkg-config --variable=includedir sdl3)

# write_program HEADER...: its body is right for either SDL, so only the headers can be wrong.
write_program() {
    printf '#include <%s>\n' "$@" stdio.h >program.c
    cat >>program.c <<'END'
static void stop(floop *loop, const SDL_Event *event, void *data)
{
    printf("SDL%d\n", SDL_MAJOR_VERSION);
    floop_stop(loop);
}

int main(void)
{
    static SDL_Event event;
    SDL_Init(SDL_INIT_EVENTS);
    floop *loop = floop_create(NULL);
    if (!floop_sdl_listen(floop_sdl_attach(loop, NULL), FLOOP_SDL_ANY_EVENT, stop, NULL))
        return puts(floop_last_error_message()), 0;
    event.type = 0x8000;
    SDL_PushEvent(&event);
    return floop_run(loop) || floop_destroy(loop);
}
END
}

# build PACKAGES [FLAG...]
build() {
    build_with "$1" cc program.c -o program "${@:2}"
}

# is_refused WORDS PACKAGES [FLAG...]: the build fails with an error that has the words.
is_refused() {
    if build "${@:2}" 2>refusal; then
        return 1
    fi
    grep "error: .*$1" refusal
}

# does_not_compile WORDS PACKAGES HEADER...
does_not_compile() {
    write_program "${@:3}"
    is_refused "$1" "$2" -fsyntax-only "$sdl3_visible"
}

both_add_ons_install() {
    install_from "$root" --buildtype=plain -Dauto_features=disabled -Dsdl2=enabled -Dsdl3=enabled \
        -Ddefault_library=both
}

demo_builds_and_runs_on_the_installed_add_on() {
    cp "$root/demo/callbacks/callbacks.c" .
    build_with frameloop-sdl3 cc "${strict[@]}" -std=c11 -pedantic callbacks.c -o callbacks
    installed "$root/tests/display/on-x11-display" --managed "$root/tests/display/sdl3/demo.sh" \
        ./callbacks
}

one_program_runs_on_either_sdl_with_its_header_before_or_after_ours() {
    write_program SDL.h frameloop/sdl.h SDL.h
    build frameloop-sdl2 "${strict[@]}" "$sdl3_visible"
    [[ $(installed ./program) == SDL2 ]]
    write_program SDL3/SDL.h frameloop/sdl3.h SDL3/SDL.h frameloop/sdl.h
    build frameloop-sdl3 "${strict[@]}"
    [[ $(installed ./program) == SDL3 ]]
}

cxx_program_runs_on_sdl3() {
    write_program frameloop/sdl3.h
    build_with frameloop-sdl3 c++ "${strict[@]}" -std=c++11 -pedantic -x c++ program.c -o program
    [[ $(installed ./program) == SDL3 ]]
}

static_add_on_runs() {
    write_program frameloop/sdl3.h
    installed pkg-config --cflags --libs frameloop-sdl3 libuv |
        sed -E 's/-l(frameloop[^ ]*)/-l:lib\1.a/g' | xargs cc program.c -o program
    [[ $(./program) == SDL3 ]]
}

cmake_targets_build_their_own_header_and_refuse_the_others() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(program C)
find_package(frameloop REQUIRED COMPONENTS sdl2 sdl3)
add_compile_options($sdl3_visible)
foreach(sdl sdl2 sdl3)
  add_executable(with-\${sdl} program.c)
  target_link_libraries(with-\${sdl} PRIVATE frameloop::\${sdl})
endforeach()
END
    local header own other
    while read -r header own other; do
        write_program "$header"
        cmake -S . -B cmake -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
        cmake --build cmake --clean-first --target "with-$own"
        [[ $(installed "cmake/with-$own") == "${own^^}" ]]
        if cmake --build cmake --target "with-$other" >refusal; then
            return 1
        fi
        grep "error: .*<$header> is for ${own^^}" refusal
    done <<'END'
frameloop/sdl.h sdl2 sdl3
frameloop/sdl3.h sdl3 sdl2
END
}

sdl3_header_does_not_compile_with_the_sdl2_add_ons() {
    local words='<frameloop/sdl.h> is for SDL2'
    does_not_compile "$words" frameloop-sdl2 SDL3/SDL.h frameloop/sdl.h
    does_not_compile "$words" frameloop-sdl2 SDL3/SDL_events.h frameloop/sdl.h
    does_not_compile "$words" frameloop-sdl2 frameloop/sdl.h SDL3/SDL.h
}

sdl2_header_does_not_compile_with_the_sdl3_add_ons() {
    local words='<frameloop/sdl3.h> is for SDL3'
    does_not_compile "$words" frameloop-sdl3 SDL2/SDL.h frameloop/sdl3.h
    does_not_compile "$words" frameloop-sdl3 frameloop/sdl3.h SDL2/SDL.h
    does_not_compile "$words" frameloop-sdl2 frameloop/sdl.h frameloop/sdl3.h
}

one_add_ons_flags_do_not_compile_the_others_header() {
    does_not_compile '<frameloop/sdl3.h> is for SDL3' frameloop-sdl2 frameloop/sdl3.h
    does_not_compile '<frameloop/sdl3.h> is for SDL3' 'frameloop-sdl3 sdl2' frameloop/sdl3.h
    does_not_compile '<frameloop/sdl.h> is for SDL2' frameloop-sdl3 frameloop/sdl.h
    is_refused '<frameloop/sdl.h> is for SDL2' frameloop-sdl3 "$sdl3_visible/SDL3"
}

# link_object PACKAGES [FLAG...]
link_object() {
    build_with "$1" cc program.o -o program "${@:2}" 2>refusal
}

object_does_not_link_against_the_other_add_on() {
    local header own other symbol
    while read -r header own other symbol; do
        write_program "$header"
        build_with "$own" cc -c program.c
        if link_object "$other"; then
            return 1
        fi
        grep "undefined.*$symbol" refusal
    done <<'END'
frameloop/sdl.h frameloop-sdl2 frameloop-sdl3 floop_sdl_attach
frameloop/sdl3.h frameloop-sdl3 frameloop-sdl2 floop_sdl3_attach
END
}

program_that_links_the_other_sdl_first_cannot_attach() {
    write_program frameloop/sdl.h
    build_with frameloop-sdl2 cc -c program.c
    link_object 'sdl3 frameloop-sdl2'
    installed ./program | grep 'this is frameloop-sdl2, but the program links SDL3'
    write_program frameloop/sdl3.h
    build_with frameloop-sdl3 cc -c program.c
    link_object 'sdl2 frameloop-sdl3'
    installed ./program | grep 'this is frameloop-sdl3, but the program links SDL2'
}

# exports NAME: the functions of a library, without their versions.
exports() {
    nm --dynamic --defined-only "$prefix/lib/lib$1.so" | awk '$2 != "A" { sub(/@.*/, ""); print $3 }'
}

sdl3_add_on_has_each_call_of_sdl2s_under_a_name_of_its_own() {
    exports frameloop-sdl2 | sed 's/^floop_sdl_/floop_sdl3_/' >expected
    printf 'floop_sdl3_app_%s\n' event iterate >>expected
    diff <(sort expected) <(exports frameloop-sdl3 | sort)
}

run_checks \
    both_add_ons_install \
    demo_builds_and_runs_on_the_installed_add_on \
    one_program_runs_on_either_sdl_with_its_header_before_or_after_ours \
    cxx_program_runs_on_sdl3 \
    static_add_on_runs \
    cmake_targets_build_their_own_header_and_refuse_the_others \
    sdl3_header_does_not_compile_with_the_sdl2_add_ons \
    sdl2_header_does_not_compile_with_the_sdl3_add_ons \
    one_add_ons_flags_do_not_compile_the_others_header \
    object_does_not_link_against_the_other_add_on \
    program_that_links_the_other_sdl_first_cannot_attach \
    sdl3_add_on_has_each_call_of_sdl2s_under_a_name_of_its_own
