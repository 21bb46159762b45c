"""Real sounds to calibrate on: hums, everyday noise, and speech."""

import csv
import subprocess
from collections.abc import Iterator
from pathlib import Path

from numpy.random import Generator

TEST_NOISE_EVERY = 5  # counting from the first, these rows are for testing alone
VOICES = ("en-us", "en-gb", "de", "fr", "es", "it", "nl", "pl")
VARIANTS = ("m1", "m3", "m5", "m7", "f1", "f2", "f3", "f4", "f5")
WORDS = """could you please tell me where the nearest station is because we have been walking around since early morning
and nobody seems to know anything about tomorrow weather however I remember that my sister bought seventeen yellow
lemons yesterday so perhaps dinner will be ready before eight what do they think of it hello again""".split()  # noqa: SIM905


def listed(folder: Path) -> list[dict[str, str]]:
    """The rows of one of the research data's folders."""
    with (folder / "index.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def noise_files(data: Path, for_testing: bool) -> list[Path]:
    rows = enumerate(listed(data / "noise"))
    return [data / "noise" / row["file"] for number, row in rows if (number % TEST_NOISE_EVERY == 0) == for_testing]


def speech(count: int, rng: Generator) -> Iterator[bytes]:
    """WAV files of about 8 s, spoken by espeak-ng in many voices."""
    for _ in range(count):
        text = " ".join(
            word + rng.choice(("", ",", ".", "?"), p=(0.84, 0.07, 0.06, 0.03)) for word in rng.choice(WORDS, 18)
        )
        voice, pitch, speed = (
            f"{rng.choice(VOICES)}+{rng.choice(VARIANTS)}",
            rng.integers(25, 80),
            rng.integers(130, 200),
        )
        command = ["espeak-ng", "--stdout", "-v", voice, "-p", str(pitch), "-s", str(speed), text]
        yield subprocess.run(command, capture_output=True, check=True).stdout
