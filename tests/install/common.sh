# shellcheck shell=bash
# What the install tests share. Each works in a scratch folder, and reports in TAP.

here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
root=$(realpath "$here/../..")
work=$(mktemp -d)
prefix=$work/prefix
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# The suite's own environment must not help a program find a library or a repository.
unset LD_LIBRARY_PATH DESTDIR "${!GIT_@}"

# run_checks FUNCTION...: runs each in a subshell that stops at its first failing command.
run_checks() {
    local check status number=0
    echo "1..$#"
    for check; do
        # Under `if` or `||`, the shell would ignore -e.
        (set -eux -o pipefail; "$check") &>"$work/log"
        status=$?
        if ((status == 0)); then
            echo "ok $((++number)) $check"
        else
            echo "not ok $((++number)) $check"
            tail -n 40 "$work/log" >&2
        fi
    done
}

# make_repository FOLDER: commits a copy of the sources, which need not be a checkout themselves.
make_repository() {
    mkdir "$1"
    cp -R "$root"/{CMakeLists.txt,LICENSE,*.md,frameloop.map,meson*.*,scheduler,webapi,demo,tests,docs} "$1"
    git -C "$1" init --quiet
    git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Sources
}

# install_from SOURCE [MESON_OPTION...]
install_from() {
    meson setup "$work/build" "$@" --prefix "$prefix" --libdir lib
    # Most demos are not installed, and would take longer to build than the rest.
    meson introspect "$work/build" --targets |
        python3 -c 'import json, os, sys
for target in json.load(sys.stdin):
    if target["installed"]:
        print(os.path.relpath(target["filename"][0], sys.argv[1]))' "$work/build" |
        xargs ninja -C "$work/build"
    meson install -C "$work/build" --no-rebuild
}

# installed COMMAND...: runs it as if $prefix were a system folder.
installed() {
    PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH} \
        LD_LIBRARY_PATH=$prefix/lib "$@"
}

# build_with PACKAGES COMMAND...: runs a compiler with the installed packages' flags.
build_with() {
    local flags
    flags=$(installed xargs pkg-config --cflags --libs <<<"$1")
    xargs "${@:2}" <<<"$flags"
}

# app_works COMMAND...: the command runs a build of app/main.c.
app_works() {
    local output
    output=$("$@")
    [[ $output == 'microtask frame timeout async' ]]
}

# overflows_crash PROGRAM...: each is a build of app/overflow.c, which must die at the guard.
overflows_crash() {
    local program said status
    for program; do
        status=0
        said=$(ulimit -c 0 && exec "$program" 2>&1) || status=$?
        [[ $said == overflowing && $(kill -l "$status") == SEGV ]]
    done
}
