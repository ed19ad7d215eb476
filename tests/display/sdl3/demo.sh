#!/bin/sh
# usage: demo.sh PROGRAM
# Checks that demo/callbacks/ ends with 0 on Escape. It needs a display that xdotool reaches.
set -eu

"$1" &
demo=$!
# A key that comes before the window has the focus is lost, so this sends it again and again.
while kill -0 "$demo" 2>/dev/null; do
    xdotool key Escape sleep 0.2
done &
wait "$demo"
wait
