#!/usr/bin/env bash
# Regenerates the manual's screenshots by driving the real window. Needs xvfb, xdotool and imagemagick.
# Usage: docs/screenshots.sh BASE_URL MODEL    (a model on the loopback address; see models.md)
set -euo pipefail
cd "$(dirname "$0")"
[[ -n ${IN_XVFB:-} ]] || IN_XVFB=1 exec xvfb-run -a -s '-screen 0 1280x720x24' ./screenshots.sh "$@"

home=$(mktemp -d)
export XDG_CONFIG_HOME=$home/config XDG_DATA_HOME=$home/data
mkdir -p "$XDG_CONFIG_HOME/mendbench" images
printf '{"mendbench_models": 1, "models": [{"label": "%s", "base_url": "%s", "model": "%s", "temperature": 0, "token_cap": 200}]}' \
    "$2" "$1" "$2" >"$XDG_CONFIG_HOME/mendbench/models.json"
printf '[General]\nmodel=%s\n' "$2" >"$XDG_CONFIG_HOME/mendbench/mendbench.conf"
trap 'kill $!; rm -rf "$home"' EXIT

start() {
    ../build/mendbench "$@" &
    window=$(xdotool search --sync --onlyvisible --name Mendbench)
}
keys() { xdotool windowfocus "$window"; sleep 0.5; xdotool key "$@"; sleep 1; }
command() {
    keys ctrl+k
    xdotool search --sync --onlyvisible --name '^Commands$' windowfocus
    sleep 0.5
    xdotool type "$1"
    xdotool key Return
    sleep 1
}
shoot() { xdotool mousemove 1279 719; sleep 1; import -window root -depth 8 "images/$1.png"; }

# event.txt is what SmolLM2-360M-Instruct wrote when asked for an event.
start images/event.txt --schema images/event.schema.json
keys ctrl+r
until [[ -e $XDG_DATA_HOME/mendbench/history.sqlite ]]; do sleep 1; done
# The run has ended once the window stands still.
screen() { import -window root -crop 1280x120+0+60 rgb:- | cksum; }
until [[ $(screen) == "$(sleep 30; screen)" ]]; do :; done
shoot repair
kill $!
wait || true

XDG_CONFIG_HOME=$home/fresh XDG_DATA_HOME=$home/fresh start
command 'sample log'
keys n
shoot logs
command 'theme dark'
keys ctrl+3
xdotool mousemove 95 93 click 1 # Results
shoot compare
command 'theme light'
keys ctrl+shift+e
shoot review
