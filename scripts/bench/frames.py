"""Frames at 960x540 on the software renderer: ours on Low, and OpenArena's."""

import re
from collections.abc import Iterator

from commands import number, printed
from figure import Figure, times
from lab import Lab, arena_settings, has_openarena

# The rooms that `tour` finds the slowest to draw.
BUSIEST = {"reactor": "core", "school": "hall,history", "mystery": "drive,hall"}


def openarena(lab: Lab) -> float:
    window = arena_settings(
        cl_renderer="opengl1",
        r_fullscreen=0,
        r_mode=-1,
        r_customwidth=960,
        r_customheight=540,
    )
    demo = arena_settings(s_initsound=0, com_introPlayed=1, timedemo=1, nextdemo="quit")
    lab.run(f"openarena {window} {demo} +demo demo088-test1")
    return float(re.findall(r"([\d.]+) fps", lab.said())[-1])


def measure(lab: Lab) -> Iterator[Figure]:
    lab.open_screen()
    baseline = openarena(lab) if has_openarena() else None
    for shift, rooms in BUSIEST.items():
        lab.run(f"tour {shift} pictures --rooms {rooms} --frames 40")
        slowest, view = max(
            (float(ms), view)
            for view, ms in re.findall(r"^(\S+) +([\d.]+) ms", lab.said(), re.MULTILINE)
        )
        yield Figure(
            f"Busiest view, {shift} ({view})",
            1000 / slowest,
            "fps",
            baseline,
            at_least=times(2, baseline),
        )

        lab.run(
            f"oddshift --solo {shift} --autopilot --bots 3 --seed 1 --size 960x540 --quality low --seconds 15"
        )
        played = printed(lab)[0]
        yield Figure(
            f"In play, {shift}",
            number(played["fps_median"]),
            "fps",
            baseline,
            at_least=times(2, baseline),
        )
        yield Figure(
            f"Slowest frame, {shift}",
            number(played["frame_ms_max"]),
            "ms",
            at_most=3000 / number(played["fps_median"]),
        )
        yield Figure(
            f"From starting to the first frame of the {shift}",
            number(played["first_frame_seconds"]),
            "s",
            at_most=2,
        )
