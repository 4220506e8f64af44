#!/usr/bin/env bash
# Records a real game's own sounds, and measures them.
#
#   range     a leak's side, a shut door, each kind's volume, and ambience that follows the danger
#   shifts    the level and the peak of each shift's mix, as bots play it
#   devices   a sound device that is not there, comes, goes and comes back
#
# Usage: scripts/try-sound.sh range|shifts|devices [FOLDER OF THE PROGRAMS]   (with none, it builds them)
set -euo pipefail
cd "$(dirname "$0")/.."
TRIALS='range|shifts|devices'
# shellcheck source=scripts/studio.sh
source scripts/studio.sh

# hear NAME [COMMAND...]: keeps the levels in a variable of that name.
hear() {
    record "$1" levels "${@:2}"
    printf '%-9s %s\n' "$1" "${!1}"
}

# Three rounds of the alarm, and three calls.
eve_calls() {
    for _ in 1 2 3; do
        does eve '{"do": "call", "what": "yes"}'
        sleep 1.4
    done
}

# only KIND: opens Bo's game anew, with every other volume at 0.
only() {
    local kind settings='[sound]'
    for kind in effects machines ambience alarms; do
        [ "$1" = $kind ] || [ "$1" = all ] || settings+=$'\n'"$kind = 0"
    done
    [ -z "${games[bo]:-}" ] || close_game bo
    play bo "$settings"
    sleep 2
}

range() {
    local left shut right calm ambience effects machines alarms all none kind
    open_lobby
    drive bo
    stands bo 8
    only machines
    hear left sleep 2
    uses eve "$(with door)"
    hear shut sleep 2
    uses eve "$(with door)"
    close_game bo
    drive bo
    does bo '{"do": "face", "at": [8, 1.6, 1000]}'
    does bo '{"do": "wait", "seconds": 0.5}'
    only machines
    hear right sleep 2
    only ambience
    hear calm sleep 2
    uses eve "$(with lever)"
    hear ambience eve_calls
    for kind in effects machines alarms all none; do
        only $kind
        hear $kind eve_calls
    done
    check "the leak is on the left, and on the right once he has turned" \
        "$left.left_db > $left.right_db + 6 and $right.right_db > $right.left_db + 6"
    check "a shut door makes it quieter and duller" "$shut.left_db < $left.left_db - 6 and $shut.treble_db < $left.treble_db - 2"
    check "the ambience grows with the danger" "$ambience.left_db > $calm.left_db + 6"
    check "each kind is heard alone, and nothing with all four off" \
        "([$effects, $machines, $ambience, $alarms] | all(.right_db > -50)) and $none.peak == 0"
    check "the four add up to the whole, within 1 dB" \
        "[$effects, $machines, $ambience, $alarms] | map(.right_db / 10 | exp10) | add | 10 * log10 - $all.right_db | fabs < 1"
}

shifts() {
    local shift
    for shift in reactor school mystery; do
        open_game bo "" --solo $shift --seed 1 --bots 3 --autopilot
        sleep 5
        hear $shift sleep "${SECONDS_EACH:-60}"
        close_game bo
        check "the $shift is neither faint nor loud, and leaves room for voices" \
            "${!shift} | .left_db > -45 and .left_db < -20 and .peak <= 0.39"
    done
}

close_sound() {
    kill "$sound_server"
    await test ! -e "$scratch/socket"
}

devices() {
    local came back
    close_sound
    open_game bo "" --solo mystery
    sleep 5
    open_sound
    sleep 3
    hear came sleep 1
    close_sound
    sleep 3
    open_sound
    sleep 3
    hear back sleep 1
    check "the game is heard whenever there is a device" "$came.peak > 0 and $back.peak > 0"
    grep -iE 'sound|audio|alsa|jack' "$scratch/bo.out" | tee "$scratch/said"
    check "it says once that there is none" "$(wc -l <"$scratch/said") == 1"
}

run_trial
