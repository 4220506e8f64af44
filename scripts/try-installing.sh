#!/usr/bin/env bash
# Installs the game in each way that the docs give, and has both programs play a shift with the
# checkout and the build folder out of reach. It needs root, for a mount namespace in which dpkg's
# changes are thrown away. CI does not run it.
#
#   sudo scripts/try-installing.sh FOLDER [deb] [tar] [cargo]    FOLDER holds what package.sh made.
#
# GAME_PROFILE=dev has `cargo install` build the game as ./play does.
set -euo pipefail
packages=$(realpath "$1")
shift
[ $# -gt 0 ] || set -- deb tar cargo
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh
need_packages xvfb xauth jq

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$packages"/*.deb "$packages"/*.tar.gz "$work"

# Runs inside the namespace. Its arguments are the way of installing, and the folders to hide.
play() {
    set -euo pipefail
    local way=$1 folder
    shift
    for folder in "$@"; do
        [ ! -d "$folder" ] || mount -t tmpfs none "$folder"
    done
    case $way in
    deb)
        mkdir layers
        mount -t tmpfs none layers
        for folder in usr var etc; do
            mkdir "layers/$folder" "layers/$folder.work"
            mount -t overlay none -o "lowerdir=/$folder,upperdir=layers/$folder,workdir=layers/$folder.work" "/$folder"
        done
        dpkg --install ./*.deb >/dev/null
        ;;
    tar)
        tar --extract --file ./*.tar.gz
        PATH=$(realpath oddshift-*-linux)/bin:$PATH
        ;;
    cargo) PATH=$PWD/cargo/bin:$PATH ;;
    esac
    export ODDSHIFT_HOME=$PWD/home-$way
    if ldd "$(command -v oddshift-cli)" | grep -E 'asound|udev|opus'; then
        echo "oddshift-cli needs the window's libraries" >&2
        exit 1
    fi
    oddshift-cli sim reactor --seeds 1 --json | jq --exit-status '.outcome == "won"' >/dev/null
    oddshift-cli new "pack-$way" >/dev/null
    xvfb-run --auto-servernum oddshift --content "pack-$way" --solo cellar --autopilot --bots 1 \
        --size 640x360 --quality low --seconds 25 --log "$way.jsonl"
    grep --quiet '"state":"won"' "$way.jsonl"
    echo "$way: $(command -v oddshift) and oddshift-cli each won a shift"
}

root=$PWD
for way in "$@"; do
    if [ "$way" = cargo ]; then
        for build in oddshift-cli:lean "oddshift:${GAME_PROFILE:-release}"; do
            cargo install --locked --git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)" \
                --profile "${build#*:}" --root "$work/cargo" "${build%:*}"
        done
    fi
    (cd "$work" && unshare --mount --net bash -c "$(declare -f play); play \"\$@\"" play "$way" \
        "$root" "$CARGO_TARGET_DIR" "${CARGO_HOME:-$HOME/.cargo}")
done
