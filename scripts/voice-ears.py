"""Makes the sounds that try-voice.sh plays, and measures its recordings and try-sound.sh's.

A recording is a WAV file of 16-bit samples at 48 kHz: the left ear, the right ear and the mouth.
"""

import json
import math
import statistics
import sys
import wave
from array import array
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from pathlib import Path

PER_MS = 48

Samples = Sequence[int]
Figures = dict[str, float]


def channels(path: str) -> list[Samples]:
    # Before Python 3.12, `wave` cannot read the header of a file with three channels.
    data = Path(path).read_bytes().split(b"data", 1)[1][4:]
    samples = array("h", data[: len(data) // 6 * 6])
    return [samples[channel::3] for channel in range(3)]


def power(samples: Samples) -> float:
    return sum(sample * sample for sample in samples) / max(len(samples), 1)


def decibels(samples: Samples) -> float:
    return round(10 * math.log10(power(samples) / 32768**2 + 1e-12), 1)


def envelope(samples: Samples, ms: int) -> list[float]:
    """The loudness of each stretch of so many milliseconds."""
    size = ms * PER_MS
    starts = range(0, len(samples), size)
    return [math.sqrt(power(samples[at : at + size])) for at in starts]


def levels(path: str) -> Figures:
    """The treble is how far the steps from sample to sample fall short of the sound."""
    left, right, _ = channels(path)
    steps = [after - before for before, after in pairwise(left)]
    return {
        "left_db": decibels(left),
        "right_db": decibels(right),
        "treble_db": round(decibels(steps) - decibels(left), 1),
        "peak": round(max(max(map(abs, ear)) for ear in (left, right)) / 32768, 3),
    }


def lag(said: list[float], heard: list[float]) -> int:
    """How far into `heard` it best follows `said`."""

    def fit(start: int) -> float:
        part = heard[start : start + len(said)]
        return statistics.correlation(said, part) if any(part) else 0

    return max(range(len(heard) - len(said)), key=fit)


def delay(path: str) -> Figures:
    """For each second of speech, the lag of the ear's envelope behind the mouth's."""
    left, _, mouth = (envelope(channel, 2) for channel in channels(path))
    lags = [
        2 * lag(mouth[at : at + 500], left[at : at + 1000])
        for at in range(0, len(mouth) - 1000, 500)
        if statistics.mean(mouth[at : at + 500]) > max(mouth) / 10
    ]
    return {
        "seconds": len(lags),
        "least_ms": min(lags),
        "median_ms": statistics.median(lags),
        "most_ms": max(lags),
    }


def gaps(path: str) -> Figures:
    """A gap is where the ear is 15 dB below its usual level, while the note is held."""
    left, _, mouth = (envelope(channel, 5) for channel in channels(path))
    loudest = max(mouth)
    sounding = [at for at, level in enumerate(mouth) if level > loudest / 10]
    heard = left[sounding[0] + 200 : sounding[-1]]
    least = max(statistics.median(heard) * 10 ** (-15 / 20), 1)
    runs = groupby(level < least for level in heard)
    lengths = [5 * len(list(run)) for is_gap, run in runs if is_gap]
    return {
        "seconds": len(heard) // 200,
        "gaps": len(lengths),
        "longest_ms": max(lengths, default=0),
    }


def write(path: str, rate: int, frames: bytes) -> None:
    with wave.open(path, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(frames)


def repeat(source: str, path: str) -> None:
    with wave.open(source) as speech:
        write(path, speech.getframerate(), speech.readframes(speech.getnframes()) * 8)


def drone(path: str) -> None:
    """Thirty seconds of a buzz with the pitch and the overtones of a vowel."""
    cycle = [
        round(6000 * sum(math.sin(math.tau * n * at / 240) / n for n in range(1, 16)))
        for at in range(240)
    ]
    write(path, 48000, array("h", cycle).tobytes() * 200 * 30)


JOBS: dict[str, Callable[..., Figures | None]] = {
    "levels": levels,
    "delay": delay,
    "gaps": gaps,
    "repeat": repeat,
    "drone": drone,
}

if __name__ == "__main__" and (measured := JOBS[sys.argv[1]](*sys.argv[2:])):
    print(json.dumps(measured))
