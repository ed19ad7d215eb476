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
    meson setup build app --force-fallback-for frameloop -Dframeloop:default_library=static
    meson compile -C build
    app_works build/app
}

subproject_brings_no_tests_demos_or_werror() {
    [[ $(meson introspect build --tests) == '[]' ]]
    [[ $(grep -cE 'frameloop/(demo|tests)/|-Werror' build/compile_commands.json) == 0 ]]
}

run_checks wrap_is_fetched_and_linked_statically subproject_brings_no_tests_demos_or_werror
