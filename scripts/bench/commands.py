"""Each command as a user runs it, on a small input and a large one."""

import json
import os
import resource
from collections.abc import Callable, Iterator

from figure import Figure
from lab import ADDRESSES, SHIFTS, Lab, megabytes


def printed(lab: Lab, name: str = "last") -> list[dict[str, object]]:
    """The JSON lines of that process."""
    return [
        json.loads(line) for line in lab.said(name).splitlines() if line.startswith("{")
    ]


def number(value: object) -> float:
    assert isinstance(value, int | float)
    return value


def with_pack(lab: Lab, pack: str) -> Iterator[tuple[str, float, str]]:
    cli = f"oddshift-cli --content packs/{pack}"
    yield "check", lab.run(f"{cli} check", may_fail=True), "s"
    yield "map", lab.run(f"{cli} map arena -o plan.svg"), "s"
    serve = f"{cli} serve --shift arena --save {pack} --bind {ADDRESSES['host']}:7777 --ticket-file ticket"
    with lab.running(serve, name="host") as host:
        yield "serve, to its ticket", lab.wait_for("host", "Hosting"), "s"
        with lab.running(
            f"oddshift-cli drive {(lab.folder / 'ticket').read_text()} --name Ada",
            "guest",
            "ada",
        ):
            yield (
                "Joining, and being sent the pack",
                lab.wait_for("ada", '"ok":true'),
                "s",
            )
            lab.wait_for("host", "shift is started")
            yield "Host's memory", megabytes(host), "MB"
            with (lab.folder / "packs" / pack / "arena.toml").open("a") as file:
                file.write("# Saved again.\n")
            yield "Reloading", lab.wait_for("host", "Reloaded"), "s"
    with lab.running(serve, name="host"):
        yield "Resuming", lab.wait_for("host", "Resumed"), "s"


def tenfold(
    lab: Lab, trial: Callable[[Lab, str], Iterator[tuple[str, float, str]]]
) -> Iterator[Figure]:
    """`trial` gives each work, figure and unit for the generated pack of that name."""
    lab.run("oddshift-cli bench --packs packs")
    pairs = zip(list(trial(lab, "usual")), list(trial(lab, "tenfold")), strict=True)
    for (work, usual, unit), (_, large, _) in pairs:
        yield Figure(f"{work}, usual pack", usual, unit)
        yield Figure(f"{work}, tenfold pack", large, unit, at_most=10 * usual)


def measure(lab: Lab) -> Iterator[Figure]:
    yield from tenfold(lab, with_pack)
    for count in (1, 10_000):
        yield Figure(
            f"case, {count:,}",
            lab.run(f"oddshift-cli case --seeds 1..{count} --json"),
            "s",
        )
        yield Figure(
            f"worksheet science, {count:,}",
            lab.run(f"oddshift-cli worksheet science --count {count}"),
            "s",
        )

    for shift in SHIFTS:
        lab.run(f"oddshift-cli sim {shift} --seeds 3 --json")
        played = printed(lab)[0]
        speed = number(played["shift_seconds"]) / number(played["wall_seconds"])
        yield Figure(
            f"sim {shift}, four bots on one core, against real time",
            speed,
            "times",
            at_least=60,
        )
    cores, before = (
        len(os.sched_getaffinity(0)),
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime,
    )
    took = lab.run(f"oddshift-cli sim reactor --seeds 1..{4 * cores} --json")
    busy = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    yield Figure(f"Cores that sim's seeds keep busy, of {cores}", busy / took, "cores")


def simulated(lab: Lab) -> Iterator[Figure]:
    lab.run("oddshift-cli bench --json")
    for row in printed(lab):
        target = None if row["target"] is None else number(row["target"])
        yield Figure(
            str(row["work"]), number(row["value"]), str(row["unit"]), at_most=target
        )
