#!/usr/bin/env bash
# Fails, and names the crate, if a dependency cannot be used under licences that suit this project's own.
# licences.sh [FILE] reads the output of `cargo metadata` from FILE, and otherwise asks cargo.
set -euo pipefail

if [ $# -gt 0 ]; then
    cat -- "$1"
else
    cargo metadata --locked --format-version 1 --manifest-path "$(dirname "$0")/../Cargo.toml"
fi | jq --raw-output '
    def allowed: [
        "0BSD", "Apache-2.0", "Apache-2.0+LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0",
        "CDLA-Permissive-2.0", "IJG", "ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib"
    ];
    # MPL-2.0 binds only changes to the crate itself, and this one is used as it is.
    def excepted: {"option-ext": ["MPL-2.0"]};

    # Works out an SPDX expression of y and n, innermost first. AND binds tighter than OR.
    def settle:
        (if test("\\([yn]\\)") then gsub("\\((?<it>[yn])\\)"; .it)
        elif test("[yn]&[yn]") then sub("(?<it>[yn]&[yn])"; if .it == "y&y" then "y" else "n" end)
        else sub("(?<!&)(?<it>[yn]\\|[yn])(?!&)"; if .it == "n|n" then "n" else "y" end)
        end) as $next | if $next == . then . else $next | settle end;
    def is_allowed:
        (allowed + (excepted[.name] // [])) as $fine
        | [.license // "none" | gsub(" WITH "; "+") | scan("[()/]|[^ ()/]+")]
        | map({"(": "(", ")": ")", "AND": "&", "OR": "|", "/": "|"}[.] // if IN($fine[]) then "y" else "n" end)
        | join("") | settle == "y";

    (.packages | map(select(is_allowed | not) | "\(.name) \(.version): \(.license // "no licence given")\n")) as $refused
    | if $refused == [] then "All \(.packages | length) crates have an allowed licence."
    else "These licences are not among those that scripts/licences.sh allows:\n" + ($refused | add) | halt_error(1) end
'
