# shellcheck shell=bash disable=SC2154
# The web's step of .ci/run. It needs demo/web.sh.

configure_web_tests() {
    require core web
    # cmocka would define uintptr_t again, and calls functions that it has not declared.
    web_library cmocka cmocka 'include/cmocka.h include/cmocka_private.h' \
        "-D_UINTPTR_T -Wno-implicit-function-declaration $(echo -DHAVE_{INTTYPES,SIGNAL,STRINGS,MALLOC}_H)" src
    configure_for_web "$root/build-ci/web" -D{sdl2,fetch,demos,tests}=enabled --werror -Ddebug=false
}

step_web() {
    require browser
    configure_web_tests
    compile build-ci/web --quiet
    # One at a time, so that the browser has both cores.
    tests/tally.py build-ci/web --quiet --num-processes 1
}
