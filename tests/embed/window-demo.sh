# shellcheck shell=sh
# What the tests of the hosts with a window share. Each takes its program as its argument.

program=$1
output=$(mktemp)
pid=
trap 'test -z "$pid" || kill "$pid"; rm -f "$output"' EXIT

# Keep the toolkits away from the user's session. They free little at exit, so leaks are left to
# other tests.
export DBUS_SESSION_BUS_ADDRESS=disabled: LSAN_OPTIONS=detect_leaks=0

# eventually WHAT COMMAND...
eventually() {
    what=$1
    shift
    deadline=$(($(date +%s) + 40))
    until "$@"; do
        if [ "$(date +%s)" -gt "$deadline" ]; then
            echo "not ok: $what" >&2
            cat "$output" >&2
            exit 1
        fi
        sleep 0.05
    done
    echo "ok: $what"
}

said() { grep -Eq "$1" "$output"; }
last_said() { tail -n 1 "$output" | grep -Eq "$1"; }

# has_window TITLE: also sets $window.
# shellcheck disable=SC2034
has_window() { window=$(xdotool search --onlyvisible --name "^$1\$"); }

# The context switches and CPU time of every thread: either a wake-up or a spin would change them.
activity() {
    cat "/proc/$pid"/task/*/status | grep ctxt_switches
    cut -d ' ' -f 14,15 "/proc/$pid/stat"
}
sleeps() { before=$(activity) && sleep 1 && [ "$(activity)" = "$before" ]; }

# launch TITLE [ARG...]
launch() {
    title=$1
    shift
    "$program" "$@" >"$output" &
    pid=$!
    eventually 'the window opens' has_window "$title"
}

exits_cleanly() {
    wait "$pid"
    pid=
    echo 'ok: it exits cleanly'
}

explains_its_usage() {
    "$program" --help | grep -q '^usage'
    "$program" --nonsense 2>&1 | grep -q -- --nonsense
}
