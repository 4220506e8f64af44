"""What a player waits for in the window: the title, a shift to open, a photo, and a large level."""

import time
from collections.abc import Iterator
from statistics import median

from commands import number, printed, tenfold
from figure import Figure
from lab import ADDRESSES, SHIFTS, Lab, megabytes

GAME = "oddshift --size 960x540 --quality low --name Ada"
PHOTOS = 5


def focus(lab: Lab) -> None:
    """Well before any photo, as a window's first taking of the pointer costs more than one."""
    lab.run("xdotool search --onlyvisible --name Oddshift windowfocus sleep 0.3")


def press(lab: Lab, key: str) -> None:
    lab.run(f"xdotool key {key}")


def title(lab: Lab) -> Figure:
    with lab.running(f"{GAME} --seconds 1", name="game"):
        time.sleep(4)
        focus(lab)
        press(lab, "Return")
        lab.wait_for("game", "title_seconds")
    seconds = number(printed(lab, "game")[0]["title_seconds"])
    return Figure("From starting to the title", seconds, "s", at_most=2)


def in_shift(lab: Lab, shift: str) -> Iterator[Figure]:
    serve = f"serve --console --bots 0 --seed 1 --bind {ADDRESSES['host']}:7777 --ticket-file ticket"
    with lab.running(f"oddshift-cli {serve}", name="host") as host:
        lab.wait_for("host", "Hosting")
        ticket = (lab.folder / "ticket").read_text()
        length = 7 + 3 * PHOTOS
        with lab.running(f"{GAME} --join {ticket} --seconds {length}", "guest", "game"):
            time.sleep(3)
            focus(lab)
            time.sleep(0.7)
            assert host.stdin is not None
            host.stdin.write(f"start {shift}\n".encode())
            host.stdin.flush()
            for _ in range(PHOTOS):
                time.sleep(3)
                press(lab, "p")
            lab.wait_for("game", "photo_ms")
    played = printed(lab, "game")[0]
    opening = number(played["opening_seconds"])
    yield Figure(f"From the office to the {shift}", opening, "s", at_most=1)

    usual, photos = number(played["main_thread_ms_median"]), played["photo_ms"]
    assert isinstance(photos, list) and len(photos) == PHOTOS, photos
    added = [number(busiest) - usual for busiest in photos]
    yield Figure(f"Main thread's usual frame, {shift}", usual, "ms")
    yield Figure(f"A first photo adds to it, {shift}", added[0], "ms", at_most=2)
    yield Figure(f"A later one, {shift}", median(added[1:]), "ms", at_most=2)


def in_pack(lab: Lab, pack: str) -> Iterator[tuple[str, float, str]]:
    line = f"{GAME} --content packs/{pack} --solo arena --bots 0 --seconds 8"
    with lab.running(line, name="game") as game:
        time.sleep(7)
        yield "The game's memory", megabytes(game), "MB"
        lab.wait_for("game", "photo_ms")
    played = printed(lab, "game")[0]
    yield "From starting to play", number(played["first_frame_seconds"]), "s"
    yield "A frame", 1000 / number(played["fps_median"]), "ms"
    yield "The main thread's share", number(played["main_thread_ms_median"]), "ms"


def measure(lab: Lab) -> Iterator[Figure]:
    lab.open_screen()
    yield title(lab)
    for shift in SHIFTS:
        yield from in_shift(lab, shift)
    yield from tenfold(lab, in_pack)
