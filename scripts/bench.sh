#!/usr/bin/env bash
# Measures the game, beside OpenArena if Debian's openarena and openarena-server are installed.
# It needs Linux, and root for network namespaces that reach only each other. All of it takes about
# a quarter of an hour on a machine that is doing nothing else, after a first build of over an hour on two cores.
#
#   sudo scripts/bench.sh [--json FILE] [network] [frames] [waits] [commands] [simulated]
#
# With PROGRAMS=FOLDER it measures the oddshift, oddshift-cli and tour in there, and builds nothing.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/prepare.sh
source "$root/scripts/prepare.sh"

if [ "$(id -u)" != 0 ]; then
    say "This makes network namespaces, so run it as root."
    exit 2
fi
need_packages python3 iproute2 xvfb xdotool
if [ -z "${PROGRAMS:-}" ]; then
    need_compiler
    need_window_libraries
    PROGRAMS=$CARGO_TARGET_DIR/lean:$CARGO_TARGET_DIR/release:$CARGO_TARGET_DIR/debug/examples
    # The two programs as the packages have them. `tour` would be a second long link that way.
    (
        cd "$root"
        cargo build --locked --profile lean --package oddshift-cli
        cargo build --locked --release --package oddshift
        cargo build --locked --workspace --example tour
    )
fi
PATH=$PROGRAMS:$PATH:/usr/games exec python3 -B "$root/scripts/bench" "$@"
