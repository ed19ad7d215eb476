#!/usr/bin/env bash
# Uses frameloop as a Meson subproject, fetched from a git URL.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

wrap_is_fetched_and_linked_statically() {
    make_repository upstream
    cp -R "$here/app" app
    mkdir app/subprojects
    cat >app/subprojects/frameloop.wrap <<END
[wrap-git]
url = file://$work/upstream
revision = HEAD

[provide]
dependency_names = frameloop, frameloop-sdl2, frameloop-sdl3, frameloop-glib, frameloop-fetch
END
    cp app/overflow.c app/overflow.cpp
    cat >>app/meson.build <<'END'
add_languages('cpp', native: false)
executable('overflow-cpp', 'overflow.cpp', dependencies: dependency('frameloop'))
foreach name : ['frameloop', 'frameloop-sdl2', 'frameloop-sdl3', 'frameloop-glib', 'frameloop-fetch']
  library = dependency(name, required: false, disabler: true)
  executable('overflow-' + name, 'overflow.c', dependencies: library)
endforeach
END
    meson setup build app --force-fallback-for frameloop -Dframeloop:default_library=static
    meson compile -C build
    app_works build/app
}

subproject_brings_no_tests_demos_or_werror() {
    [[ $(meson introspect build --tests) == '[]' ]]
    [[ $(grep -cE 'frameloop/(demo|tests)/|-Werror' build/compile_commands.json) == 0 ]]
}

overflow_crashes_with_each_dependency() {
    local programs
    mapfile -t programs < <(find build -maxdepth 1 -type f -name 'overflow-frameloop-*')
    overflows_crash build/overflow-{frameloop,cpp} "${programs[@]}"
}

run_checks wrap_is_fetched_and_linked_statically subproject_brings_no_tests_demos_or_werror \
    overflow_crashes_with_each_dependency
