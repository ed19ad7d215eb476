#!/usr/bin/env bash
# usage: installed.sh BUILD SDL_PKG_CONFIG_FOLDER
# Links the README's program against an install, as docs/web.md does.
set -euo pipefail
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
meson install -C "$1" --no-rebuild --quiet --destdir "$stage"
installed=$(dirname "$(find "$stage" -name frameloop.pc)")
libdir=$(dirname "$installed")
flags=$(PKG_CONFIG_LIBDIR=$installed:$2 pkg-config --cflags --libs frameloop-sdl2 frameloop-fetch)
# shellcheck disable=SC2086 # It is a list of words.
emcc "$(dirname "$0")/../../demo/square/square.c" -I"$libdir/../include" -L"$libdir" $flags \
    -sASYNCIFY -sALLOW_MEMORY_GROWTH -o "$stage/square.html"

# The names that JavaScript knows are the only others.
if emnm --defined-only --extern-only --just-symbol-name "$libdir"/libframeloop*.a |
    grep -vE '^$|:$|^floop_|^__em_'; then
    echo "$0: those symbols could clash with a program's own" >&2
    exit 1
fi
