#!/usr/bin/env bash
# Tries what loopback cannot, between network namespaces that reach only each other: finding a
# lobby on a LAN, and joining through a relay with both sides behind NAT. Needs Linux and root.
#
#   ann ─┬─ router-a ─┐                 192.168.1.0/24 and 192.168.2.0/24 are the homes;
#   bo ──┘            ├─ relay          198.51.100.0/24 stands for the internet.
#   cy ──── router-b ─┘
#
# Usage: scripts/try-networks.sh [FULL PATH OF oddshift-cli]   (with none, it builds one)
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

if [ "$(id -u)" != 0 ]; then
    say "This makes network namespaces, so run it as root."
    exit 2
fi
need_packages iproute2 nftables
need_compiler
need_relay
cli=${1:-$CARGO_TARGET_DIR/debug/oddshift-cli}
[ $# -gt 0 ] || cargo build --locked --workspace --bin oddshift-cli

scratch=$(mktemp -d)
machines=(ann bo cy router-a router-b relay)
relay_url=http://198.51.100.1:3340

clean_up() {
    local machine
    for machine in "${machines[@]}"; do
        stop_all_on "$machine" KILL
        ip netns delete "$(namespace "$machine")" || true
    done
    rm -rf "$scratch"
}

namespace() {
    echo "oddshift-$$-$1"
}

# on MACHINE COMMAND...: each machine has a home folder of its own.
on() {
    ODDSHIFT_HOME=$scratch/$1 ip netns exec "$(namespace "$1")" "${@:2}"
}

# stop_all_on MACHINE SIGNAL
stop_all_on() {
    ip netns pids "$(namespace "$1")" | xargs --no-run-if-empty kill -s "$2" || true
}

# switch MACHINE ADDRESS: makes a network around that machine.
switch() {
    on "$1" ip link add switch type bridge mcast_snooping 0
    on "$1" ip address add "$2/24" dev switch
    on "$1" ip link set switch up
}

# plug MACHINE ADDRESS OTHER GATEWAY: joins the network around OTHER.
plug() {
    on "$1" ip link add uplink type veth peer name "to-$1" netns "$(namespace "$3")"
    on "$3" ip link set "to-$1" master switch up
    on "$1" ip address add "$2/24" dev uplink
    on "$1" ip link set uplink up
    on "$1" ip route add default via "$4"
}

# nat MACHINE: the strict kind, which gives every flow a random port and lets in only replies.
nat() {
    on "$1" bash -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
    on "$1" nft -f - <<'RULES'
table ip home {
    chain out { type nat hook postrouting priority srcnat; oifname "uplink" masquerade fully-random; }
    chain through { type filter hook forward priority filter; iifname "uplink" ct state new drop; }
    chain in { type filter hook input priority filter; iifname "uplink" ct state new drop; }
}
RULES
}

# check CLAIM COMMAND...: gives the command ten tries, a second apart.
check() {
    for _ in {1..10}; do
        if "${@:2}"; then
            echo "ok: $1"
            return
        fi
        sleep 1
    done
    echo "FAILED: $1"
    tail -v "$scratch"/*.log >&2
    exit 1
}

# host FLAG...: starts a lobby on ann's machine, and sets `ticket`.
host() {
    rm -f "$scratch/ticket"
    on ann "$cli" serve --ticket-file "$scratch/ticket" "$@" >"$scratch/host.log" 2>&1 &
    check "ann hosts${*:+ with $*}" test -s "$scratch/ticket"
    ticket=$(cat "$scratch/ticket")
}

stop_host() {
    stop_all_on ann TERM
    wait $!
}

# lists MACHINE: whether that machine finds ann's ticket on its network.
lists() {
    on "$1" "$cli" nearby --seconds 2 >"$scratch/nearby.log" 2>&1 &&
        grep -qF "$ticket" "$scratch/nearby.log"
}

does_not_list() {
    ! lists "$1" && grep -q "No lobby" "$scratch/nearby.log"
}

# play MACHINE: joins with ann's ticket, and looks around once the path has had time to settle.
play() {
    { sleep 3 && echo '{"do": "look"}'; } |
        on "$1" "$cli" drive "$ticket" --name "$1" >"$scratch/player.log" 2>&1
}

# plays MACHINE PATH
plays() {
    play "$1" && grep -qF "\"path\":\"$2\"" "$scratch/player.log"
}

cannot_reach() {
    ! play "$1" && grep -q unreachable "$scratch/player.log"
}

trap clean_up EXIT
for machine in "${machines[@]}"; do
    mkdir "$scratch/$machine"
    ip netns add "$(namespace "$machine")"
    on "$machine" ip link set lo up
done
switch relay 198.51.100.1
switch router-a 192.168.1.1
switch router-b 192.168.2.1
plug router-a 198.51.100.2 relay 198.51.100.1
plug router-b 198.51.100.3 relay 198.51.100.1
plug ann 192.168.1.2 router-a 192.168.1.1
plug bo 192.168.1.3 router-a 192.168.1.1
plug cy 192.168.2.2 router-b 192.168.2.1
nat router-a
nat router-b

host --lan
check "bo, on the same network, finds the lobby" lists bo
check "bo joins it directly" plays bo direct
check "cy, on another network, does not find it" does_not_list cy
check "cy cannot reach it with its ticket" cannot_reach cy
stop_host
check "bo no longer finds it once it has closed" does_not_list bo

printf 'http_bind_addr = "198.51.100.1:3340"\nenable_metrics = false\n' >"$scratch/relay.toml"
on relay "$IROH_RELAY" --config-path "$scratch/relay.toml" >"$scratch/relay.log" 2>&1 &
disown
host --relay "$relay_url"
check "cy joins through the relay, with both behind NAT" plays cy relayed
check "bo joins with the same ticket directly" plays bo direct
check "an online lobby is not listed" does_not_list bo
stop_host
