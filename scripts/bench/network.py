"""What a host spends on eight real clients: ours in each shift, and OpenArena's."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from figure import Figure, times
from lab import ADDRESSES, SHIFTS, Lab, arena_settings, has_openarena, megabytes

CLIENTS = 8
SETTLING_SECONDS = 5
SECONDS = 20
ETHERNET_HEADER = 14


class Cost(NamedTuple):
    down: float
    up: float
    cpu_percent: float
    memory: float


def totals(host: subprocess.Popen[bytes]) -> tuple[int, int, int]:
    """IP bytes out and in, and nanoseconds on a core."""
    process = Path(f"/proc/{host.pid}")
    wire = (process / "net/dev").read_text().split("wire:")[1].split()
    sent, received = (
        int(wire[column]) - ETHERNET_HEADER * int(wire[column + 1]) for column in (8, 0)
    )
    return (
        sent,
        received,
        sum(
            int(thread.read_text().split()[0])
            for thread in process.glob("task/*/schedstat")
        ),
    )


def watch(host: subprocess.Popen[bytes]) -> Cost:
    time.sleep(SETTLING_SECONDS)
    first = totals(host)
    time.sleep(SECONDS)
    sent, received, busy = (
        (last - then) / SECONDS for then, last in zip(first, totals(host), strict=True)
    )
    return Cost(sent / CLIENTS, received / CLIENTS, busy / 1e7, megabytes(host))


def oddshift(lab: Lab, shift: str) -> Cost:
    flags = f"--shift {shift} --players {CLIENTS} --seed 2 --save {shift} --bind {ADDRESSES['host']}:7777"
    with lab.running(
        f"oddshift-cli serve {flags} --ticket-file ticket", name="host"
    ) as host:
        lab.wait_for("host", "Hosting")
        ticket = (lab.folder / "ticket").read_text()
        with lab.running(f"oddshift-cli bot {ticket} --count {CLIENTS}", "guest"):
            lab.wait_for("host", "shift is started")
            return watch(host)


def openarena(lab: Lab) -> Cost:
    """Its players run in circles, and draw nothing. State and input go 30 times a second."""
    rules = arena_settings(
        dedicated=1,
        sv_master1="none",
        sv_fps=30,
        sv_maxclients=CLIENTS,
        sv_pure=0,
        bot_enable=0,
        g_forcerespawn=1,
        fraglimit=0,
    )
    blind = arena_settings(
        r_norefresh=1,
        r_fullscreen=0,
        r_mode=0,
        r_picmip=5,
        cl_renderer="opengl1",
        s_initsound=0,
    )
    link = arena_settings(
        com_maxfps=60,
        snaps=30,
        rate=25000,
        cl_maxpackets=30,
        cl_lanForcePackets=0,
        com_introPlayed=1,
    )
    lab.open_screen()
    with (
        ExitStack() as players,
        lab.running(f"openarena-server {rules} +map wrackdm17", name="arena") as host,
    ):
        for number in range(CLIENTS):
            game = lab.folder / f"player{number}/.openarena/baseoa"
            game.mkdir(parents=True)
            (game / "run.cfg").write_text("+left; +forward\n")
            joining = f"+set net_port {27961 + number} +exec run.cfg +connect {ADDRESSES['host']}"
            players.enter_context(
                lab.running(
                    f"openarena {blind} {link} {joining}", "guest", f"player{number}"
                )
            )
            lab.wait_for("arena", "ClientBegin", number + 1)
        return watch(host)


def measure(lab: Lab) -> Iterator[Figure]:
    down, up, cpu, memory = openarena(lab) if has_openarena() else (None,) * 4
    for shift in SHIFTS:
        own = oddshift(lab, shift)
        yield Figure(
            f"IP bytes to each of 8 clients, {shift}",
            own.down,
            "B/s",
            down,
            at_most=times(0.5, down),
        )
        yield Figure(f"IP bytes from each, {shift}", own.up, "B/s", up)
        yield Figure(
            f"Host's CPU, {shift}", own.cpu_percent, "%", cpu, at_most=times(0.5, cpu)
        )
        yield Figure(
            f"Host's memory, {shift}", own.memory, "MB", memory, at_most=memory
        )
