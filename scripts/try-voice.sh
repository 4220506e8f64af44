#!/usr/bin/env bash
# Plays speech into one real game's microphone and measures what another's speakers give, through a
# PulseAudio server of its own. Each game has a small window on a virtual screen. Needs Linux.
#
#   places   push to talk, distance, sides, a shut door, earshot and radios
#   link     mouth to ear, gaps, and the bytes that a speaker costs a listener
#   crowd    everyone talking at once: clipping, and how soon a step is seen
#
# Usage: scripts/try-voice.sh places|link|crowd [FOLDER OF THE TWO PROGRAMS]   (with none, it builds them)
#
# All runs on loopback, unless these describe a link between two machines or network namespaces:
#   HOST, GUEST   command prefixes that run a program at each end; only the listener is the guest
#   HOST_IP       the address that the lobby binds
#   ONE_WAY_MS    the link's delay
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

trial=${1:-}
if [[ ! $trial =~ ^(places|link|crowd)$ ]]; then
    say "Usage: scripts/try-voice.sh places|link|crowd [FOLDER OF THE TWO PROGRAMS]"
    exit 2
fi
need_packages pulseaudio pulseaudio-utils libasound2-plugins espeak-ng xvfb xdotool jq python3
if [ $# -lt 2 ]; then
    need_compiler
    need_window_libraries
    cargo build --locked --workspace --bin oddshift --bin oddshift-cli
fi
programs=${2:-$CARGO_TARGET_DIR/debug}
read -ra at_host <<<"${HOST:-env}"
read -ra at_guest <<<"${GUEST:-env}"
scratch=$(mktemp -d)
started=()
declare -A screens drivers lines answers
failures=0

clean_up() {
    kill -s KILL "${started[@]}" 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$scratch"
}
trap clean_up EXIT

# start LOG COMMAND...
start() {
    "${@:2}" >"$scratch/$1.out" 2>&1 &
    started+=($!)
    disown
}

await() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        if [ $SECONDS -gt $deadline ]; then
            say "Gave up waiting for: $*"
            tail -n 5 "$scratch"/*.out >&2
            exit 1
        fi
        sleep 0.05
    done
}

# check WHAT CONDITION: the condition is jq's.
check() {
    if jq -en "$2" >/dev/null; then echo "ok    $1"; else echo "FAIL  $1" && failures=$((failures + 1)); fi
}

# One sink carries the listener's two ears and the speaker's mouth, so one recording times them all.
open_sound() {
    export PULSE_SERVER=unix:$scratch/socket PULSE_COOKIE=$scratch/cookie ALSA_CONFIG_PATH=$scratch/alsa.conf
    echo 'pcm.default { type pulse }' >"$ALSA_CONFIG_PATH"
    cat >"$scratch/pulse.pa" <<EOF
load-module module-native-protocol-unix socket=$scratch/socket auth-anonymous=1
load-module module-null-sink sink_name=nowhere rate=48000
load-module module-null-sink sink_name=desk rate=48000 channels=3 channel_map=front-left,front-right,aux0 norewinds=1
load-module module-remap-sink sink_name=ears master=desk channels=2 master_channel_map=front-left,front-right channel_map=front-left,front-right remix=no
load-module module-remap-sink sink_name=mouth master=desk channels=1 master_channel_map=aux0 channel_map=mono remix=no
load-module module-remap-source source_name=microphone master=desk.monitor channels=1 master_channel_map=aux0 channel_map=mono remix=no
EOF
    start pulse env HOME="$scratch" XDG_RUNTIME_DIR="$scratch" DBUS_SESSION_BUS_ADDRESS=disabled: pulseaudio -n \
        --file="$scratch/pulse.pa" --exit-idle-time=-1 --use-pid-file=no --realtime=no --high-priority=no
    await pactl get-source-volume microphone
    # As a desktop runs it. Otherwise the games' drawing starves it, and it breaks every sound up.
    chrt --all-tasks --fifo --pid 10 "${started[-1]}" || say "The sound server has no real-time priority, so expect gaps."
    espeak-ng -w "$scratch/speech.wav" "Go to the turbine hall, and hold the red lever while I turn the valve."
}

# A booth from x = 0 to 6, with a door to a hall that runs on to x = 46.
open_lobby() {
    mkdir "$scratch/pack"
    cat >"$scratch/pack/range.toml" <<'EOF'
[shift.range]
name = "Range"
entrance = "booth"
win = "false"
doors = [{ between = ["booth", "hall"], is = "door", start = "on" }]
items = [{ is = "radio", on = ["table"], offset = [-0.5, 0] }, { is = "radio", on = ["table"], offset = [0.5, 0] }]

[[room.range]]
id = "booth"
name = "Booth"
at = [0, 0]
size = [6, 8]
things = [{ is = "table", id = "table", north = 3 }]

[[room.range]]
id = "hall"
name = "Hall"
at = [6, 0]
size = [40, 8]
EOF
    start serve env ODDSHIFT_HOME="$scratch/serve" "${at_host[@]}" "$programs/oddshift-cli" serve --content "$scratch/pack" \
        --shift range --players 1 --bots 0 --bind "${HOST_IP:-127.0.0.1}:0" --ticket-file "$scratch/ticket"
    await test -s "$scratch/ticket"
    drive eve
    await sees '.level == "range"'
}

drive() {
    local line answer
    mkfifo "$scratch/$1".{lines,answers}
    ODDSHIFT_HOME=$scratch/$1 "${at_host[@]}" "$programs/oddshift-cli" drive "$(cat "$scratch/ticket")" --name "$1" \
        --content "$scratch/pack" <"$scratch/$1.lines" >"$scratch/$1.answers" 2>/dev/null &
    started+=($!)
    disown
    drivers[$1]=${started[-1]}
    exec {line}>"$scratch/$1.lines" {answer}<"$scratch/$1.answers"
    lines[$1]=$line answers[$1]=$answer
    read -r _ <&"$answer"
}

# ask NAME JSON: prints the answer.
ask() {
    local answer
    echo "$2" >&"${lines[$1]}"
    read -r answer <&"${answers[$1]}"
    echo "$answer"
}

does() {
    ask "$@" | jq -e 'if .ok then . else halt_error end' >/dev/null
}

# Eve only watches. `bo` is the listener as she sees him.
sees() {
    ask eve '{"do": "look"}' | jq -e "def bo: .players[] | select(.name == \"bo\"); $1"
}

# uses NAME ID
uses() {
    local line
    for line in "\"goto\", \"id\": $2" "\"press\", \"id\": $2" '"wait", "seconds": 0.3' '"release"' '"wait", "seconds": 2'; do
        does "$1" "{\"do\": $line}"
    done
}

# stands NAME X: in line with the door, facing north.
stands() {
    does "$1" "{\"do\": \"goto\", \"at\": [$2, 0, 4]}"
    does "$1" '{"do": "wait", "seconds": 0.5}'
    does "$1" "{\"do\": \"face\", \"at\": [$2, 1.6, -1000]}"
    does "$1" '{"do": "wait", "seconds": 0.5}'
}

# play NAME HOW_THEY_TALK: opens a game, which rejoins as the character of any `drive` of that name.
play() {
    local place=("${at_host[@]}") sink=nowhere
    [ "$1" != bo ] || { place=("${at_guest[@]}") && sink=ears; }
    [ -z "${drivers[$1]:-}" ] || kill -s KILL "${drivers[$1]}"
    mkdir -p "$scratch/$1"
    cat >"$scratch/$1/settings.toml" <<EOF
display = { frame_cap = ${FRAME_CAP:-20} }
sound = { effects = 0, machines = 0, ambience = 0, alarms = 0 }
voice = { talk = "$2" }
EOF
    start "$1-screen" Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 160x160x24
    await grep -q '^[0-9]' "$scratch/$1-screen.out"
    screens[$1]=:$(grep -m 1 '^[0-9]' "$scratch/$1-screen.out")
    local recorders
    recorders=$(pactl list short source-outputs | wc -l)
    start "$1" env DISPLAY="${screens[$1]}" ODDSHIFT_HOME="$scratch/$1" PULSE_SINK=$sink PULSE_SOURCE=microphone \
        "${place[@]}" "$programs/oddshift" --join "$(cat "$scratch/ticket")" --name "$1" --content "$scratch/pack" \
        --size 160x160 --quality low
    await keys "$1" search --onlyvisible --name Oddshift windowfocus
    await has_more_recorders_than "$recorders"
}

has_more_recorders_than() {
    [ "$(pactl list short source-outputs | wc -l)" -gt "$1" ]
}

keys() {
    DISPLAY=${screens[$1]} xdotool "${@:2}"
}

# listen MEASURE WAV: plays it into the microphone, and prints what voice-ears.py makes of the recording.
listen() {
    parec --device=desk.monitor --format=s16le --rate=48000 --channels=3 --channel-map=front-left,front-right,aux0 \
        --latency-msec=100 >"$scratch/heard" &
    local recorder=$!
    sleep 0.5
    paplay --device=mouth --latency-msec=500 "$2"
    sleep 1
    kill $recorder
    python3 scripts/voice-ears.py "$1" "$scratch/heard"
}

bo_walks_west_to() {
    keys bo keydown a
    await sees "bo.pos[0] < $1 + 0.7"
    keys bo keyup a
    sleep 1
}

# hear NAME: keeps the levels in a variable of that name.
hear() {
    printf -v "$1" %s "$(listen levels "$scratch/speech.wav")"
    printf '%-9s %5.1f m east of her  %s\n' "$1" "$(sees 'bo.pos[0] - (.players[] | select(.name == "ada").pos[0])')" "${!1}"
}

places() {
    local name radio unpressed beyond far near shut past door
    for name in ada bo; do
        drive $name
        uses $name "$(sees 'first(.things[] | select(.item == "on_surface")).id')"
    done
    stands ada 4
    stands bo 36
    play ada push_to_talk
    play bo push_to_talk
    sleep 5
    hear unpressed
    keys ada keydown v
    hear radio
    keys bo keydown g sleep 0.5 keyup g sleep 1
    hear beyond
    bo_walks_west_to 18
    hear far
    bo_walks_west_to 9.5
    hear near
    door=$(sees 'first(.things[] | select(.tags | index("door"))).id')
    uses eve "$door"
    hear shut
    uses eve "$door"
    bo_walks_west_to 1.5
    hear past
    check "nothing is heard until she presses the key" "$unpressed.peak == 0"
    check "a radio carries her beyond earshot" "$radio.left_db > -45"
    check "without one, nothing is heard there" "$beyond.peak == 0"
    check "she is louder near than far" "$near.left_db > $far.left_db + 4 and $far.left_db > -60"
    check "she comes from the left, and then the right" "$near.left_db > $near.right_db + 6 and $past.right_db > $past.left_db + 6"
    check "a shut door makes her quieter and duller" "$shut.left_db < $near.left_db - 6 and $shut.treble_db < $near.treble_db - 2"
}

# The bytes of IP that the guest receives in a second, over ten.
rate() {
    local before
    before=$(received)
    sleep 10
    echo $((($(received) - before) / 10))
}

received() {
    "${at_guest[@]}" cat /proc/net/dev | awk -F '[: ]+' 'NR > 2 { sub(/^ +/, ""); sum += $2 } END { print sum }'
}

link() {
    local delay gaps unpressed silent speaking
    play ada push_to_talk
    play bo push_to_talk
    sleep 10
    python3 scripts/voice-ears.py repeat "$scratch/speech.wav" "$scratch/talk.wav"
    python3 scripts/voice-ears.py drone "$scratch/drone.wav"
    [ -z "${GUEST:-}" ] || unpressed=$(rate)
    keys ada keydown v
    delay=$(listen delay "$scratch/talk.wav")
    check "mouth to ear: $delay" "$delay.most_ms <= ${ONE_WAY_MS:-0} + 150"
    gaps=$(listen gaps "$scratch/drone.wav")
    check "gaps in a steady note: $gaps" "$gaps.longest_ms <= 60"
    [ -n "${GUEST:-}" ] || return 0
    silent=$(rate)
    start drone paplay --device=mouth "$scratch/drone.wav"
    sleep 1
    speaking=$(rate)
    check "her voice costs him $((speaking - unpressed)) B/s" "$speaking - $unpressed <= 6000"
    check "he receives $silent B/s in her silence, and $unpressed B/s with her key up" "$silent < $unpressed * 1.1"
}

# The median of the milliseconds from Bo's key going down to Eve seeing him move.
step_delay() {
    local key from began
    for key in a d a d a d a d a; do
        from=$(sees 'bo.pos[0]')
        began=$(date +%s%3N)
        keys bo keydown $key
        until sees "bo.pos[0] != $from" >/dev/null; do :; done
        echo $(($(date +%s%3N) - began))
        keys bo keyup $key sleep 1.2
    done | sort -n | sed -n 5p
}

crowd() {
    local name silent talking levels
    for name in bo ada cy di ed flo gus; do FRAME_CAP=10 play $name activation; done
    sleep 10
    python3 scripts/voice-ears.py drone "$scratch/drone.wav"
    silent=$(step_delay)
    start drone paplay --device=mouth "$scratch/drone.wav"
    talking=$(step_delay)
    kill "${started[-1]}" 2>/dev/null || true
    check "a step is seen after $talking ms while seven talk, and $silent ms in silence" "$talking <= $silent + 50"
    FRAME_CAP=10 play eve activation
    sleep 5
    levels=$(listen levels "$scratch/speech.wav")
    check "eight talking do not clip: $levels" "$levels.peak > 0.3 and $levels.peak < 0.9"
}

open_sound
open_lobby
"$trial"
[ $failures = 0 ]
