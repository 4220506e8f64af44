"""One row of the table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    baseline: float | None = None
    """OpenArena's figure for the same work, in the same run."""
    at_most: float | None = None
    at_least: float | None = None

    def is_met(self) -> bool | None:
        if self.at_most is not None:
            return self.value <= self.at_most
        return None if self.at_least is None else self.value >= self.at_least

    def row(self) -> str:
        def shown(number: float | None) -> str:
            return "" if number is None else f"{number:,.{0 if number >= 100 else 2}f}"

        target = (
            f"at most {shown(self.at_most)}"
            if self.at_least is None
            else f"at least {shown(self.at_least)}"
        )
        verdict = {None: "", True: f"{target}: met", False: f"{target}: MISSED"}[
            self.is_met()
        ]
        return f"{self.work:<64}{shown(self.value):>10} {self.unit:<6}{shown(self.baseline):>10}  {verdict}".rstrip()


def times(factor: float, baseline: float | None) -> float | None:
    return None if baseline is None else factor * baseline
