# shellcheck shell=bash
# Sourced by try-voice.sh and try-sound.sh, with TRIALS set: a PulseAudio server of their own, a lobby,
# real games in small windows on virtual screens, and a recorder. Needs Linux.
#
# With RECORDINGS set to a folder, what was recorded is kept there.

# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

trial=${1:-}
if [[ ! $trial =~ ^($TRIALS)$ ]]; then
    say "Usage: $0 $TRIALS [FOLDER OF THE PROGRAMS]"
    exit 2
fi
need_packages pulseaudio pulseaudio-utils libasound2-plugins espeak-ng xvfb xdotool jq python3
if [ $# -lt 2 ]; then
    need_compiler
    need_window_libraries
    cargo build --locked --workspace --bin oddshift --bin oddshift-cli --example talkers
fi
programs=${2:-$CARGO_TARGET_DIR/debug}
read -ra at_host <<<"${HOST:-env}"
read -ra at_guest <<<"${GUEST:-env}"
scratch=$(mktemp -d)
recordings=${RECORDINGS:-$scratch}
mkdir -p "$recordings"
started=()
declare -A screens games drivers lines answers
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
    echo 'pcm.default { type pulse, hint.show on }' >"$ALSA_CONFIG_PATH"
    cat >"$scratch/pulse.pa" <<EOF
load-module module-native-protocol-unix socket=$scratch/socket auth-anonymous=1
load-module module-null-sink sink_name=nowhere rate=48000
load-module module-null-sink sink_name=desk rate=48000 channels=3 channel_map=front-left,front-right,aux0 norewinds=1
load-module module-remap-sink sink_name=ears master=desk channels=2 master_channel_map=front-left,front-right channel_map=front-left,front-right remix=no
load-module module-remap-sink sink_name=mouth master=desk channels=1 master_channel_map=aux0 channel_map=mono remix=no
EOF
    start pulse env HOME="$scratch" XDG_RUNTIME_DIR="$scratch" DBUS_SESSION_BUS_ADDRESS=disabled: pulseaudio -n \
        --file="$scratch/pulse.pa" --exit-idle-time=-1 --use-pid-file=no --realtime=no --high-priority=no
    sound_server=${started[-1]}
    await pactl get-sink-volume mouth
    plug_microphone
    # As a desktop runs it. Otherwise the games' drawing starves it, and it breaks every sound up.
    chrt --all-tasks --fifo --pid 10 "$sound_server" || say "The sound server has no real-time priority, so expect gaps."
    espeak-ng -w "$scratch/speech.wav" "Go to the turbine hall, and hold the red lever while I turn the valve."
}

plug_microphone() {
    pactl load-module module-remap-source source_name=microphone master=desk.monitor channels=1 \
        master_channel_map=aux0 channel_map=mono remix=no >/dev/null
}

# A booth from x = 0 to 6, with a door to a hall that runs on to x = 46.
open_lobby() {
    mkdir "$scratch/pack"
    cat >"$scratch/pack/range.toml" <<'EOF'
[shift.range]
name = "Range"
entrance = "booth"
win = "false"
lose = "heat >= 100"
alarm = "lever.on"
meter = { heat = { start = 30 } }
trigger = [{ when = "lever.on", add = { heat = 55 } }]
doors = [{ between = ["booth", "hall"], is = "door", start = "on" }]
items = [{ is = "radio", on = ["table"], offset = [-0.5, 0] }, { is = "radio", on = ["table"], offset = [0.5, 0] }]

[[room.range]]
id = "booth"
name = "Booth"
at = [0, 0]
size = [6, 8]
things = [
    { is = "table", id = "table", north = 3 },
    { is = "lever", id = "lever", south = 3 },
    { is = "pipe", west = 4, start = "broken" },
]

[[room.range]]
id = "hall"
name = "Hall"
at = [6, 0]
size = [40, 8]
EOF
    start serve env ODDSHIFT_HOME="$scratch/serve" "${at_host[@]}" "$programs/oddshift-cli" serve --content "$scratch/pack" \
        --shift range --players 1 --bots 0 --bind "${HOST_IP:-127.0.0.1}:0" --ticket-file "$scratch/ticket"
    # shellcheck disable=SC2034 # It is for the scripts that source this.
    host=${started[-1]}
    await test -s "$scratch/ticket"
    drive eve
    await sees '.level == "range"'
}

drive() {
    local line answer
    rm -f "$scratch/$1".{lines,answers}
    mkfifo "$scratch/$1".{lines,answers}
    ODDSHIFT_HOME=$scratch/$1 "${at_host[@]}" "$programs/oddshift-cli" drive "$(cat "$scratch/ticket")" --name "$1" \
        --content "$scratch/pack" <"$scratch/$1.lines" >"$scratch/$1.answers" 2>"$scratch/$1-drive.out" &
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

# open_game NAME SETTINGS ARGUMENT...: only Bo is heard, and only he is at the guest's end of a link.
open_game() {
    local place=("${at_host[@]}") sink=nowhere
    [ "$1" != bo ] || { place=("${at_guest[@]}") && sink=ears; }
    mkdir -p "$scratch/$1"
    printf 'display = { frame_cap = %s }\n%s\n' "${FRAME_CAP:-20}" "$2" >"$scratch/$1/settings.toml"
    if [ -z "${screens[$1]:-}" ]; then
        start "$1-screen" Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 "${SIZE:-160x160}x24"
        await grep -q '^[0-9]' "$scratch/$1-screen.out"
        screens[$1]=:$(grep -m 1 '^[0-9]' "$scratch/$1-screen.out")
    fi
    start "$1" env DISPLAY="${screens[$1]}" ODDSHIFT_HOME="$scratch/$1" PULSE_SINK=$sink PULSE_SOURCE="${MICROPHONE:-microphone}" \
        "${place[@]}" "$programs/oddshift" --name "$1" --size "${SIZE:-160x160}" --quality low "${@:3}"
    games[$1]=${started[-1]}
    await keys "$1" search --onlyvisible --name Oddshift windowfocus
}

close_game() {
    check_running
    kill -s KILL "${games[$1]}"
    unset "games[$1]"
}

check_running() {
    local name
    for name in "${!games[@]}"; do
        kill -0 "${games[$name]}" 2>/dev/null || { check "the game of $name still runs" false && cat "$scratch/$name.out"; }
    done
}

# play NAME SETTINGS: joins the lobby, as the character of any `drive` of that name.
play() {
    [ -z "${drivers[$1]:-}" ] || kill -s KILL "${drivers[$1]}"
    unset "drivers[$1]"
    open_game "$1" "$2" --join "$(cat "$scratch/ticket")" --content "$scratch/pack"
    await is_in_company "${games[$1]}"
}

# A game then opens a second stream, for voices.
is_in_company() {
    [ "$(pactl list sink-inputs | grep -c "application.process.id = \"$1\"")" -ge 2 ]
}

keys() {
    DISPLAY=${screens[$1]} xdotool "${@:2}"
}

# record NAME MEASURE COMMAND...: records while the command runs, and keeps what voice-ears.py makes
# of that in a variable of that name.
record() {
    parec --device=desk.monitor --format=s16le --rate=48000 --channels=3 --channel-map=front-left,front-right,aux0 \
        --latency-msec=100 --file-format=wav "$recordings/$1.wav" 2>"$scratch/recorder.out" &
    local recorder=$!
    "${@:3}"
    kill $recorder
    wait $recorder
    printf -v "$1" %s "$(python3 scripts/voice-ears.py "$2" "$recordings/$1.wav")"
}

# with TAG: the id of the first thing that has it.
with() {
    sees "first(.things[] | select(.tags | index(\"$1\"))).id"
}

run_trial() {
    open_sound
    "$trial"
    check_running
    [ $failures = 0 ]
}
