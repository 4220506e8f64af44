#!/usr/bin/env bash
# Plays speech into one real game's microphone and measures what another's speakers give.
#
#   places   push to talk, distance, sides, a shut door, earshot and radios
#   link     mouth to ear, gaps, and the bytes that a speaker costs a listener
#   crowd    everyone talking at once: clipping, how soon a step is seen, and the host's load
#   unplug   a microphone that goes, and comes back
#
# Usage: scripts/try-voice.sh places|link|crowd|unplug [FOLDER OF THE PROGRAMS]   (with none, it builds them)
#
# All runs on loopback, unless these describe a link between two machines or network namespaces:
#   HOST, GUEST   command prefixes that run a program at each end; only the listener is the guest
#   HOST_IP       the address that the lobby binds
#   ONE_WAY_MS    the link's delay
set -euo pipefail
cd "$(dirname "$0")/.."
TRIALS='places|link|crowd|unplug'
# shellcheck source=scripts/studio.sh
source scripts/studio.sh

# talks NAME HOW: with the game's own sounds off.
talks() {
    play "$1" "sound = { effects = 0, machines = 0, ambience = 0, alarms = 0 }
voice = { talk = '$2' }"
}

speak() {
    sleep 0.5
    paplay --device=mouth --latency-msec=500 "$scratch/$1.wav"
    sleep 1
}

bo_walks_west_to() {
    keys bo keydown a
    await sees "bo.pos[0] < $1 + 0.7"
    keys bo keyup a
    sleep 1
}

# hear NAME: keeps the levels in a variable of that name.
hear() {
    record "$1" levels speak speech
    printf '%-9s %5.1f m east of her  %s\n' "$1" "$(sees 'bo.pos[0] - (.players[] | select(.name == "ada").pos[0])')" "${!1}"
}

places() {
    local name radio unpressed beyond far near shut past door
    open_lobby
    for name in ada bo; do
        drive $name
        uses $name "$(sees 'first(.things[] | select(.item == "on_surface")).id')"
    done
    stands ada 4
    stands bo 36
    talks ada push_to_talk
    talks bo push_to_talk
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
    door=$(with door)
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
    open_lobby
    talks ada push_to_talk
    talks bo push_to_talk
    sleep 10
    python3 scripts/voice-ears.py repeat "$scratch/speech.wav" "$scratch/talk.wav"
    python3 scripts/voice-ears.py drone "$scratch/drone.wav"
    [ -z "${GUEST:-}" ] || unpressed=$(rate)
    keys ada keydown v
    record delay delay speak talk
    check "mouth to ear: $delay" "$delay.most_ms <= ${ONE_WAY_MS:-0} + 150"
    record gaps gaps speak drone
    check "gaps in a steady note: $gaps" "$gaps.longest_ms <= 60"
    [ -n "${GUEST:-}" ] || return 0
    silent=$(rate)
    start drone paplay --device=mouth "$scratch/drone.wav"
    sleep 1
    speaking=$(rate)
    check "her voice costs him $((speaking - unpressed)) B/s" "$speaking - $unpressed <= 6000"
    check "he receives $silent B/s in her silence, and $unpressed B/s with her key up" "$silent < $unpressed * 1.1"
}

# steps NAME: Bo takes nine, and each is timed from his key going down to a talker seeing him move.
steps() {
    local key began seen
    for key in a d a d a d a d a; do
        seen=$(wc -l <"$scratch/talkers.out")
        began=$(date +%s%3N)
        keys bo keydown $key sleep 0.3 keyup $key sleep 1
        sed -n "$((seen + 1))p" "$scratch/talkers.out" | jq -c ".ms -= $began"
    done | jq -sc '{steps: length, median_ms: (map(.ms) | sort[4]), each_ms: map(.ms),
        voices: (map(.voices) | min), corrections: (last.corrections - first.corrections)}' >"$scratch/$1.json"
}

# busy NAME COMMAND...: keeps in a variable of that name the host's percentage of a core while that ran.
busy() {
    local began before
    began=$(date +%s%N) before=$(host_nanoseconds)
    "${@:2}"
    printf -v "$1" %.1f "$(jq -n "100 * ($(host_nanoseconds) - $before) / ($(date +%s%N) - $began)")"
}

host_nanoseconds() {
    awk '{ sum += $1 } END { printf "%.0f", sum }' "/proc/$host"/task/*/schedstat
}

# Seven have no window, and all eight share the microphone, so their peaks fall together.
crowd() {
    local silent talking levels in_silence in_talk
    open_lobby
    drive bo
    stands bo 3
    talks bo activation
    kill "${drivers[eve]}"
    sleep 1
    start talkers env PULSE_SOURCE=microphone "${at_host[@]}" "$programs/examples/talkers" "$(cat "$scratch/ticket")" \
        --content "$scratch/pack" --microphone alsa:default
    games[talkers]=${started[-1]}
    python3 scripts/voice-ears.py repeat "$scratch/speech.wav" "$scratch/talk.wav"
    sleep 8
    busy in_silence steps silent
    start talk paplay --device=mouth --volume=80000 "$scratch/talk.wav"
    sleep 1
    busy in_talk record levels levels steps talking
    echo "The host took $in_silence% of a core in silence, and $in_talk% while all talked."
    silent=$(cat "$scratch/silent.json") talking=$(cat "$scratch/talking.json")
    check "in silence: $silent" "$silent | .steps == 9 and .voices == 0"
    check "a talker hears the other seven: $talking" "$talking | .steps == 9 and .voices == 7"
    check "a step is seen as soon, to within one beat of the link" "$talking.median_ms <= $silent.median_ms + 50"
    check "nobody's movement is corrected" "$talking.corrections == 0"
    check "the voices do not clip: $levels" "$levels.peak > 0.3 and $levels.peak < 0.6"
}

# With no microphone, the server's next best source is the monitor of the speakers, which are playing speech.
unplug_amid_speech() {
    paplay --device=nowhere --latency-msec=100 "$scratch/speech.wav" &
    sleep 0.5
    pactl unload-module module-remap-source
    wait $!
    sleep 1
}

unplug() {
    local plugged going gone back
    open_lobby
    pactl set-default-source microphone
    MICROPHONE=@DEFAULT_SOURCE@ talks ada activation
    talks bo off
    sleep 2
    hear plugged
    record going levels unplug_amid_speech
    hear gone
    plug_microphone
    sleep 3
    hear back
    check "she is heard, then not, and then again" "$plugged.peak > 0.1 and $gone.peak == 0 and $back.peak > 0.1"
    check "nothing that her computer plays goes out as the microphone goes" "$going.peak == 0"
}

run_trial
