#!/usr/bin/env bash
# Takes the README's picture of each shift from the real game, into docs/.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

announce_build bevy_pbr 20
need_compiler
need_window_libraries
need_packages xvfb xauth imagemagick
cargo build --locked --workspace --example tour

shots=$(mktemp -d)
trap 'rm -r "$shots"' EXIT

# picture SHIFT FLAG...: the flags are the tour's.
picture() {
    xvfb-run --auto-servernum --server-args='-screen 0 1280x720x24' \
        "$CARGO_TARGET_DIR/debug/examples/tour" "$1" "$shots/$1" --quality high --frames 8 "${@:2}"
    convert "$shots/$1"/*.png -strip -quality 85 "docs/$1.jpg"
}

picture reactor --rooms core --views 1 --crew 2 --hold crowbar --broken pipe
picture school --rooms maths --views 1 --hold school_ruler --npcs science_teacher:swing,science_monitors:angry
picture mystery --rooms gallery --views 1 --npcs murderer:swipe
