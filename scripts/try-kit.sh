#!/usr/bin/env bash
# Builds and runs the kit's example as a stranger would: in a new crate, with a lock file of its own,
# that depends on the last commit by a git URL. The first run builds for a few minutes.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

need_compiler
repository=$(git rev-parse --path-format=absolute --git-common-dir)
commit=$(git rev-parse HEAD)

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

cargo new --quiet --vcs none "$folder/kit-trial"
git show HEAD:crates/kit/examples/valve.rs >"$folder/kit-trial/src/main.rs"
cd "$folder/kit-trial"
cargo add --quiet oddshift-kit --git "file://$repository" --rev "$commit"
CARGO_PROFILE_DEV_DEBUG=false cargo run
