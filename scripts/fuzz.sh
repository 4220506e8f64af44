#!/usr/bin/env bash
# fuzz.sh [SECONDS [DECODER...]]: fuzzes each decoder in turn, by default for five minutes, within 1 GiB of memory.
# It first tries every limit of docs/limits.md under the same cap. It needs Linux.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

seconds=${1:-300}
decoders=("${@:2}")
[ ${#decoders[@]} -gt 0 ] || decoders=(to_a_host to_a_client tickets saves packs conditions formulas)

if [ -z "${PLAYTESTS:-}" ]; then
    announce_build bevy_pbr 20
    need_compiler
    need_window_libraries
    need_packages jq
    PLAYTESTS=$(cargo test --locked --workspace --lib --no-run --message-format json-render-diagnostics |
        jq --raw-output 'select(.target.name == "oddshift_playtests").executable // empty')
fi

capped() {
    prlimit --data=$((1 << 30)) timeout $((seconds + 120)) "$PLAYTESTS" --test-threads 1 --quiet "$@"
}

capped changed_client:: changed_host:: limits::
status=0
for decoder in "${decoders[@]}"; do
    FUZZ_SECONDS=$seconds capped --nocapture --exact fuzz::{messages,files,texts}::"$decoder" || status=1
done
exit $status
