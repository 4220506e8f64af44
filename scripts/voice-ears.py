"""Makes the sounds that try-voice.sh plays, and measures its recordings.

A recording is 16-bit samples at 48 kHz, by turns for the left ear, the right ear and the mouth.
"""

import json
import math
import statistics
import sys
import wave
from array import array
from itertools import groupby

PER_MS = 48


def channels(path):
    with open(path, "rb") as file:
        data = file.read()
    samples = array("h", data[: len(data) // 6 * 6])
    return [samples[channel::3] for channel in range(3)]


def power(samples):
    return sum(sample * sample for sample in samples) / max(len(samples), 1)


def decibels(samples):
    return round(10 * math.log10(power(samples) / 32768**2 + 1e-12), 1)


def envelope(samples, ms):
    """The loudness of each stretch of so many milliseconds."""
    size = ms * PER_MS
    return [power(samples[at : at + size]) ** 0.5 for at in range(0, len(samples), size)]


def levels(path):
    left, right, _ = channels(path)
    steps = [after - before for before, after in zip(left, left[1:])]
    return {
        "left_db": decibels(left),
        "right_db": decibels(right),
        "treble_db": round(decibels(steps) - decibels(left), 1),
        "peak": round(max(map(abs, left + right)) / 32768, 3),
    }


def delay(path):
    """For each second of speech, the lag at which the ear's envelope best follows the mouth's."""
    left, _, mouth = (envelope(channel, 2) for channel in channels(path))
    lags = []
    for at in range(0, len(mouth) - 1000, 500):
        said = mouth[at : at + 500]
        if statistics.mean(said) > max(mouth) / 10:
            heard = lambda lag: left[at + lag : at + lag + 500]
            fit = lambda lag: statistics.correlation(said, heard(lag)) if any(heard(lag)) else 0
            lags.append(2 * max(range(500), key=fit))
    return {"seconds": len(lags), "least_ms": min(lags), "median_ms": statistics.median(lags), "most_ms": max(lags)}


def gaps(path):
    """A gap is where the ear is 15 dB below its usual level, while the mouth holds its note."""
    left, _, mouth = (envelope(channel, 5) for channel in channels(path))
    sounding = [at for at, level in enumerate(mouth) if level > max(mouth) / 10]
    heard = left[sounding[0] + 200 : sounding[-1]]
    least = max(statistics.median(heard) * 10 ** (-15 / 20), 1)
    lengths = [5 * len(list(run)) for is_gap, run in groupby(level < least for level in heard) if is_gap]
    return {"seconds": len(heard) // 200, "gaps": len(lengths), "longest_ms": max(lengths, default=0)}


def write(path, rate, frames):
    with wave.open(path, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(frames)


def repeat(source, path):
    with wave.open(source) as speech:
        write(path, speech.getframerate(), speech.readframes(speech.getnframes()) * 8)


def drone(path):
    """Thirty seconds of a buzz with the pitch and the overtones of a vowel."""
    cycle = [sum(math.sin(math.tau * n * at / 240) / n for n in range(1, 16)) for at in range(240)]
    write(path, 48000, array("h", (round(6000 * sample) for sample in cycle)).tobytes() * 200 * 30)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (levels, delay, gaps, repeat, drone)}
    if measured := jobs[sys.argv[1]](*sys.argv[2:]):
        print(json.dumps(measured))
