"""Runs the benchmarks, and prints a table. `scripts/bench.sh` starts this."""

import argparse
import dataclasses
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import commands
import frames
import network
import waits
from figure import Figure
from lab import Lab

PARTS: dict[str, Callable[[Lab], Iterator[Figure]]] = {
    "network": network.measure,
    "frames": frames.measure,
    "waits": waits.measure,
    "commands": commands.measure,
    "simulated": commands.simulated,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh")
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)"
    )
    parser.add_argument(
        "--json",
        type=Path,
        metavar="FILE",
        help="also write a JSON line for each figure",
    )
    options = parser.parse_args()
    for part in set(options.parts) - set(PARTS):
        parser.error(f"there is no part {part}")

    print(f"{'Work':<64}{'Oddshift':>10} {'':<6}{'OpenArena':>10}  Target")
    lines = []
    for part in options.parts or PARTS:
        with Lab() as lab:
            for figure in PARTS[part](lab):
                print(figure.row(), flush=True)
                lines.append(
                    json.dumps({**dataclasses.asdict(figure), "met": figure.is_met()})
                    + "\n"
                )
        if options.json:
            options.json.write_text("".join(lines))


main()
