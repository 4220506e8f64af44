# shellcheck shell=bash
# Sourced by ./play, ./test and .ci/run: installs what is missing, and says so first.

# One target folder outside the checkout, so that the engine is built once for every clone.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/oddshift/target}
export PATH=$PATH:$HOME/.cargo/bin

say() {
    printf '%s\n' "$*" >&2
}

# need_packages NAME...: Debian's names. On a system without apt it only names them.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        [ "$(uname)" != Linux ] || say "If building fails, install your system's packages for: $*"
        return 0
    fi
    local name missing=() as_root=()
    for name in "$@"; do
        [ "$(dpkg-query --show --showformat='${db:Status-Status}\n' "$name" 2>/dev/null | grep -cx installed)" != 0 ] ||
            missing+=("$name")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing what is missing, which takes a minute or two: ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

need_compiler() {
    need_packages gcc libc6-dev
    command -v cargo >/dev/null && return 0
    need_packages ca-certificates curl
    say "Installing Rust with rustup, into ~/.cargo, which takes a minute or two."
    curl --proto '=https' --tlsv1.2 --silent --show-error --fail https://sh.rustup.rs |
        sh -s -- -y --no-modify-path >&2
}

need_window_libraries() {
    need_packages pkg-config libasound2-dev libopus-dev libpulse-dev libudev-dev libvulkan1 mesa-vulkan-drivers \
        libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
}

# Sets IROH_RELAY to the real relay program, which the tests start on loopback.
need_relay() {
    local root=$CARGO_TARGET_DIR/iroh-relay
    export IROH_RELAY=${IROH_RELAY:-$root/bin/iroh-relay}
    [ ! -x "$IROH_RELAY" ] || return 0
    say "Building iroh-relay for the tests, once, which takes about three minutes."
    # Its own build folder is a temporary one, which cargo removes.
    env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false cargo install iroh-relay --version =1.4.1 \
        --features server --locked --debug --quiet --root "$root" >&2
}

# Puts ruff and mypy on the PATH, from an environment of their own beside the build.
need_python_checkers() {
    local root=$CARGO_TARGET_DIR/python-checkers
    export PATH=$root/bin:$PATH
    [ ! -x "$root/bin/mypy" ] || [ ! -x "$root/bin/ruff" ] || return 0
    need_packages python3 python3-venv
    say "Installing ruff and mypy from PyPI, once, into $root."
    python3 -m venv "$root"
    "$root/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 >&2
}

# announce_build CRATE MINUTES: warns of a long wait, unless that dependency has been built before.
announce_build() {
    if compgen -G "$CARGO_TARGET_DIR/debug/deps/lib$1-*.rlib" >/dev/null; then
        say "Building. This takes from a few seconds to a few minutes."
    else
        say "The first build takes about $2 minutes on two cores, and some gigabytes in $CARGO_TARGET_DIR."
    fi
}
