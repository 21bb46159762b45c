"""Readers of labelled sound, shared by training and the benchmark."""

import csv
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np

from humdex.core.arrays import Floats
from humdex.core.errors import HumdexError
from humdex.core.scores.read import read_score
from humdex.core.scores.tune import Tune
from humdex.training.transcription.datasets import index, samples_of

PROMPTS = Path("/usr/share/asterisk/sounds")
SPEAKERS = {"train": ("en_US_f_Allison", "it_IT_m_Carlo", "ru_RU_f_IvrvoiceRU"), "valid": ("fr_CA_f_June",)}
_SPOKEN_BYTES = range(24_000, 80_000)  # 3 to 10 s


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Floats
    label: str
    group: str = ""  # clips that share one belong on one side of a split
    row: dict[str, str] = field(default_factory=dict)


def genre_clips(data: Path, split: str) -> list[Clip]:
    return _songs(data / "genre", "genre", split)


def emotion_clips(data: Path, split: str) -> list[Clip]:
    return _songs(data / "emotion", "quadrant", split)


def _songs(folder: Path, label: str, split: str) -> list[Clip]:
    return [
        Clip(samples_of(folder / row["file"]), row[label], row["artist"].casefold() or row["file"], row)
        for row in index(folder, split=split)
    ]


def instrument_clips(data: Path, split: str) -> list[Clip]:
    found = _archived(data / "instruments" / "philharmonia.tar.xz", index(data / "instruments", split=split))
    return [Clip(samples_of(content), row["instrument"], row["group"], row) for content, row in found]


def piano_pieces(data: Path, split: str) -> list[tuple[Tune, dict[str, str]]]:
    """EMOPIA's performances, each with its row."""
    with (data / "emotion" / "emopia_index.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    return [(read_score(content)[0], row) for content, row in _archived(data / "emotion" / "emopia.tar.xz", rows)]


def _archived(path: Path, rows: list[dict[str, str]]) -> Iterator[tuple[bytes, dict[str, str]]]:
    row_of = {row["file"]: row for row in rows}
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name in row_of and (file := archive.extractfile(member)):
                yield file.read(), row_of[member.name]


def speech(split: str, each: int) -> Iterator[Floats]:
    """`each` of every speaker's telephone prompts. They are G.722, which has RATE_HZ."""
    for speaker in SPEAKERS[split]:
        paths = [path for path in sorted((PROMPTS / speaker).glob("*.g722")) if path.stat().st_size in _SPOKEN_BYTES]
        if not paths:
            raise HumdexError("not_found", f"Install asterisk-core-sounds-{speaker[:2]}-g722, for its speech.")
        for path in paths[:each]:
            with av.open(path, format="g722") as container:
                frames = [frame.to_ndarray()[0] for frame in container.decode(audio=0)]
            yield np.concatenate(frames) / np.float32(2**15)
