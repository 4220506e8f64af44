"""Two machines that reach only each other, a scratch folder, and the processes started on them."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, Self

Machine = Literal["host", "guest"]
ADDRESSES: dict[Machine, str] = {"host": "192.168.7.1", "guest": "192.168.7.2"}
SHIFTS = ("reactor", "school", "mystery")


class Lab(ExitStack):
    """Leaving it ends all that it made."""

    def __enter__(self) -> Self:
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.spaces = {
            machine: f"oddshift-{os.getpid()}-{machine}" for machine in ADDRESSES
        }
        self.environment = {**os.environ, "ODDSHIFT_HOME": str(self.folder / "home")}
        for space in self.spaces.values():
            subprocess.run(["ip", "netns", "add", space], check=True)
            self.callback(subprocess.run, ["ip", "netns", "delete", space])
        self.run(
            f"ip link add wire type veth peer name wire netns {self.spaces['guest']}"
        )
        for machine, address in ADDRESSES.items():
            for step in (
                f"address add {address}/24 dev wire",
                "link set wire up",
                "link set lo up",
            ):
                self.run(f"ip {step}", machine)
        return self

    @contextmanager
    def running(
        self, line: str, machine: Machine = "host", name: str = "last"
    ) -> Iterator[subprocess.Popen[bytes]]:
        """Runs `line`, whose words hold no space, for the length of the block. `said(name)` is what it prints."""
        (self.folder / name).mkdir(exist_ok=True)
        with (self.folder / name / "said").open("w") as said:
            process = subprocess.Popen(
                ["ip", "netns", "exec", self.spaces[machine], *line.split()],
                cwd=self.folder,
                env={**self.environment, "HOME": str(self.folder / name)},
                stdin=subprocess.PIPE,
                stdout=said,
                stderr=said,
            )
        with process:
            try:
                yield process
            finally:
                process.terminate()
                # OpenArena sometimes hangs as it quits.
                with suppress(subprocess.TimeoutExpired):
                    process.wait(3)
                process.kill()

    def said(self, name: str = "last") -> str:
        return (self.folder / name / "said").read_text(errors="replace")

    def run(
        self, line: str, machine: Machine = "host", may_fail: bool = False
    ) -> float:
        """Gives the seconds that it took."""
        began = time.monotonic()
        with self.running(line, machine) as process:
            if process.wait() != 0 and not may_fail:
                raise SystemExit(f"{line} failed:\n{self.said()}")
        return time.monotonic() - began

    def wait_for(self, name: str, words: str, count: int = 1) -> float:
        """Gives the seconds until that process had said so."""
        return wait_until(
            lambda: self.said(name).count(words) >= count,
            lambda: f"{name} said:\n{self.said(name)}",
        )

    def open_screen(self) -> None:
        self.enter_context(
            self.running(
                "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 960x540x24",
                name="screen",
            )
        )
        self.wait_for("screen", "\n")
        self.environment["DISPLAY"] = ":" + self.said("screen").split()[-1]


def wait_until(is_so: Callable[[], bool], why_not: Callable[[], str]) -> float:
    began = time.monotonic()
    while not is_so():
        if time.monotonic() > began + 90:
            raise SystemExit(f"Gave up waiting. {why_not()}")
        time.sleep(0.002)
    return time.monotonic() - began


def has_openarena() -> bool:
    return all(shutil.which(program) for program in ("openarena", "openarena-server"))


def arena_settings(**settings: object) -> str:
    return " ".join(f"+set {key} {value}" for key, value in settings.items())


def megabytes(process: subprocess.Popen[bytes]) -> float:
    """Resident, the program's own pages included."""
    return (
        int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
        * os.sysconf("SC_PAGE_SIZE")
        / 1e6
    )
