"""The research data's mixes: real voices and their accompaniments, apart."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.training.transcription import datasets

Song = tuple[str, str]  # a singer, and the number of one of their songs


@dataclass(frozen=True)
class Clip:
    voice: Path
    accompaniment: Path
    labels: Path

    def sounds(self) -> tuple[Floats, Floats]:
        """The voice and the accompaniment, equally loud."""
        voice, backing = datasets.samples_of(self.voice), datasets.samples_of(self.accompaniment)
        return voice * (0.05 / voice.std()), backing * (0.05 / backing.std())

    def pitch(self) -> tuple[Floats, Floats]:
        """The labels' times and pitches; 0 is unvoiced."""
        time_s, midi = np.loadtxt(self.labels, delimiter=",", skiprows=1).T
        return time_s, midi

    def pitch_at(self, time_s: Floats) -> Floats:
        label_s, midi = self.pitch()
        voiced = midi > 0
        return np.interp(time_s, label_s[voiced], midi[voiced]) * (np.interp(time_s, label_s, voiced) > 0.5)


def songs(data: Path, split: str | None = None) -> dict[Song, list[Clip]]:
    """Each recording's clips, in order."""
    found = defaultdict(list)
    for row in sorted(datasets.index(data / "mixes"), key=lambda row: int(row["clip"])):
        if split in (None, row["split"]):
            paths = (data / "mixes" / row[column] for column in ("file", "accompaniment", "labels"))
            found[row["group"], row["song"]].append(Clip(*paths))
    return found


def same_songs(data: Path) -> dict[str, list[Song]]:
    """For each tune that several people sang, their recordings."""
    tunes = defaultdict(list)
    with (data / "mixes" / "same_song.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            tunes[row["tune"]].append((row["group"], row["song"]))
    return tunes
