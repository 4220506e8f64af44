#!/usr/bin/env bash
# Eight bots, each a process of its own, play shift after shift on a dedicated host. Meanwhile first a
# bot and then the host is stopped and continued, as a laptop that sleeps is. Needs Linux.
#
# Usage: scripts/try-sleep.sh [FOLDER OF oddshift-cli]   (with none, it builds it)
#
#   MINUTES       how long it runs: 20 unless told
#
# All runs on loopback, unless these describe a link between two machines or network namespaces:
#   HOST, GUEST   command prefixes that run a program at each end, as the process that they start
#   HOST_IP       the address that the lobby binds
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

need_packages jq
if [ $# -lt 1 ]; then
    need_compiler
    cargo build --locked --workspace --bin oddshift-cli
fi
cli=${1:-$CARGO_TARGET_DIR/debug}/oddshift-cli
read -ra at_host <<<"${HOST:-env}"
read -ra at_guest <<<"${GUEST:-env}"
scratch=$(mktemp -d)
export ODDSHIFT_HOME=$scratch
shifts=(reactor school mystery)
# In seconds: less than a client waits before it dials again, less than a link lasts, and far more.
naps=(2 7 60)
started=()
failures=0

clean_up() {
    kill -s KILL "${started[@]}" 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$scratch"
}
trap clean_up EXIT

# check WHAT COMMAND...
check() {
    if "${@:2}"; then echo "ok    $1"; else echo "FAIL  $1" && failures=$((failures + 1)); fi
}

# within SECONDS COMMAND...: whether the command comes to succeed in that time.
within() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        [ $SECONDS -le $deadline ] || return 1
        sleep 0.25
    done
}

# ask LINE: prints the console's answer.
ask() {
    local answer
    echo "$1" >&"$console"
    read -rt 30 answer <&"$answers"
    echo "$answer"
}

# count EVENT STATE
count() {
    grep -F "\"event\":\"$1\"" "$scratch/log" | grep -cF "\"state\":\"$2\"" || true
}

all_are_in() {
    [ "$(ask players | tr , '\n' | wc -l)" = 8 ] && [ "$(ask away)" = "" ]
}

size() {
    local handles=("/proc/$host/fd"/*)
    echo "$(awk '/VmRSS/ { print int($2 / 1024) }' "/proc/$host/status") MB and ${#handles[@]} file handles"
}

# play SECONDS: the next shift starts whenever the crew is in the office.
play() {
    local end=$((SECONDS + $1))
    while [ $SECONDS -lt $end ]; do
        ask "start ${shifts[$(count shift started) % ${#shifts[@]}]}" >/dev/null
        sleep 2
    done
}

# nap WHO PROCESS SECONDS
nap() {
    kill -s STOP "$2"
    sleep "$3"
    kill -s CONT "$2"
    local woke=$EPOCHREALTIME failed=false
    # The host looks at its links every 2 s, so until then it could tell of those from before.
    sleep 2.5
    within 30 all_are_in || failed=true
    check "$1 slept for $3 s, and all eight were playing $(jq -n "$EPOCHREALTIME - $woke | ceil") s later" \
        test $failed = false
}

mkfifo "$scratch"/{console,answers}
"${at_host[@]}" "$cli" serve --console --seed 1 --bots 0 --bind "${HOST_IP:-127.0.0.1}:0" --save "$scratch/save" \
    --log "$scratch/log" <"$scratch/console" >"$scratch/answers" 2>"$scratch/host.out" &
host=$!
started+=("$host")
exec {console}>"$scratch/console" {answers}<"$scratch/answers"
read -rt 60 ticket <&"$answers"
bots=()
for bot in {1..8}; do
    "${at_guest[@]}" "$cli" bot "$ticket" 2>"$scratch/bot$bot.out" &
    bots+=($!) started+=($!)
done
check "eight joined" within 60 all_are_in

ends=$((SECONDS + ${MINUTES:-20} * 60))
for ((round = 0; SECONDS < ends; round++)); do
    play 40
    nap "a bot" "${bots[round % 8]}" "${naps[round % 3]}"
    play 40
    nap "the host" "$host" "${naps[round % 3]}"
    echo "      After $((SECONDS / 60)) minutes, the host has $(size)."
done

echo "      Shifts: $(count shift started) started, $(count shift won) won, $(count shift lost) lost. Rejoins: $(count player rejoined)."
check "everyone kept their character" test "$(count player joined)" = 8
for process in "${bots[@]}" "$host"; do
    kill -s TERM "$process" || true
    wait "$process" || failures=$((failures + 1))
done
check "nothing panicked" test "$(cat "$scratch"/*.out | grep -c panicked)" = 0
check "every process stopped cleanly when asked, and nothing else failed" test $failures = 0
[ $failures = 0 ] || { tail -n 5 "$scratch"/*.out >&2 && exit 1; }
