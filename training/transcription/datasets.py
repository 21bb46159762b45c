"""Readers for the research data, shared by training and the benchmark."""

import csv
import json
import lzma
import tarfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from humdex.core.arrays import Floats
from humdex.core.audio.decode import decode
from humdex.core.melody.types import Melody
from humdex.core.transcription.frames import HOP, STEP_S, TREBLE, frame_count

_AUDIBLE_DB = -20
_HUM_LABEL_S = 0.032


def index(folder: Path, **wanted: str) -> list[dict[str, str]]:
    """The rows of a folder's index.csv that hold the wanted values."""
    with (folder / "index.csv").open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def samples_of(source: bytes | Path) -> Floats:
    return decode(source.read_bytes() if isinstance(source, Path) else source, max_s=600).samples


def instrument_notes(data: Path, split: str) -> Iterator[tuple[bytes, int]]:
    """Each single note's sound file and MIDI number."""
    midi = {row["file"]: int(row["midi"]) for row in index(data / "instruments", split=split)}
    with tarfile.open(data / "instruments" / "philharmonia.tar.xz") as archive:
        for member in archive:
            if member.name in midi and (file := archive.extractfile(member)):
                yield file.read(), midi[member.name]


def sung_notes(data: Path, split: str) -> Iterator[tuple[Path, Melody]]:
    """Each clip of solo singing and its notes, whose pitches are fractional."""
    for row in index(data / "notes", split=split):
        onset_s, offset_s, midi = np.loadtxt(data / "notes" / row["labels"], delimiter=",", skiprows=1).T
        yield data / "notes" / row["file"], Melody(midi, onset_s, offset_s)


def hums(data: Path, **wanted: str) -> Iterator[tuple[Path, Floats, Floats]]:
    """Each hum, with the times and pitches of its singer's own labels; 0 is unvoiced."""
    with lzma.open(data / "hums" / "pitch.jsonl.xz") as file:
        pitch = {row["file"]: np.array(row["midi"]) for row in map(json.loads, file)}
    for row in index(data / "hums", **wanted):
        midi = pitch[row["file"]]
        yield data / "hums" / row["file"], (np.arange(len(midi)) + 0.5) * _HUM_LABEL_S, midi


def tunes(data: Path, which: slice) -> list[Melody]:
    """From the catalog, by their places in it. Each starts at 0 s."""
    with lzma.open(data / "catalog" / "tunes.jsonl.xz") as lines:
        rows = [json.loads(line) for line in islice(lines, which.start, which.stop, which.step)]
    melodies = []
    for row in rows:
        step_s, rest_s = np.array([row["step_ms"], row["rest_ms"]]) / 1e3
        melodies.append(Melody(np.array(row["pitch"]), step_s.cumsum() - step_s, step_s.cumsum() - rest_s))
    return melodies


def noises(data: Path, split: str) -> list[Path]:
    """The set has no split of its own: every fifth clip, from the first, is `valid`."""
    paths = [data / "noise" / row["file"] for row in index(data / "noise")]
    return [path for number, path in enumerate(paths) if (number % 5 == 0) == (split == "valid")]


def window_level_db(samples: Floats) -> Floats:
    """Each frame's level against the loudest, through the shared Hamming window."""
    windows = sliding_window_view(np.pad(samples**2, (TREBLE.window // 2, TREBLE.window)), TREBLE.window)
    power = np.einsum("ij,j->i", windows[::HOP][: frame_count(samples)], np.hamming(TREBLE.window) ** 2) + 1e-20
    return 10 * np.log10(power / power.max())


def audible_s(samples: Floats) -> Floats:
    """The times of the windows that count as a single note's."""
    return np.flatnonzero(window_level_db(samples) >= _AUDIBLE_DB) * STEP_S
