# shellcheck shell=sh
# Starts display servers for the script that sources this, and stops them when it exits.

XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR
unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET
servers=

stop_servers() {
    for server in $servers; do
        kill "$server" 2>/dev/null || true
        wait "$server" 2>/dev/null || true
    done
    rm -rf "$XDG_RUNTIME_DIR"
}
trap stop_servers EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

start_server() {
    if ! command -v "$1" >/dev/null; then
        echo "$0: $1 is not installed" >&2
        exit 1
    fi
    # The servers use the system's libraries, whichever ones the command is tested with.
    env -u LD_LIBRARY_PATH -u LD_PRELOAD "$@" >>"$XDG_RUNTIME_DIR/log" 2>&1 &
    newest=$!
    servers="$newest $servers"
}

# Waits up to 30 s for a command to succeed, while the newest server lives.
wait_for() {
    for _ in $(seq 600); do
        "$@" && return
        kill -0 "$newest" 2>/dev/null || break
        sleep 0.05
    done
    echo "$0: the display did not start:" >&2
    cat "$XDG_RUNTIME_DIR/log" >&2
    exit 1
}

# The argument is the rate of the Present extension's clock.
start_x11() {
    start_server Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset \
        -fakescreenfps "$1" 3>"$XDG_RUNTIME_DIR/display"
    wait_for test -s "$XDG_RUNTIME_DIR/display"
    DISPLAY=:$(cat "$XDG_RUNTIME_DIR/display")
    export DISPLAY
}
