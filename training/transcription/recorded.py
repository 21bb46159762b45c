"""Real recordings as takes. Fine pitch and the dips between syllables come from the teacher."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.ndimage import binary_dilation, binary_opening

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.core.transcription.frames import STEP_S
from humdex.training.transcription import datasets, teacher
from humdex.training.transcription.takes import LABEL_S, Take

_LONGEST_DIP_S = 0.1
_INAUDIBLE_DB = -35


def hums(data: Path) -> Iterator[Take]:
    for hum in datasets.hums(data, split="train", fold="A"):
        yield _voice(*hum)


def voices(data: Path) -> Iterator[Take]:
    for row in datasets.index(data / "mixes", split="train"):
        time_s, midi = np.loadtxt(data / "mixes" / row["labels"], delimiter=",", skiprows=1).T
        yield _voice(data / "mixes" / row["file"], time_s, midi)


def accompaniments(data: Path) -> Iterator[Take]:
    for row in datasets.index(data / "mixes", split="train")[::2]:
        yield Take.unpitched(datasets.samples_of(data / "mixes" / row["accompaniment"]))


def noises(data: Path) -> Iterator[Take]:
    for path in datasets.noises(data, "train"):
        yield Take.unpitched(np.trim_zeros(datasets.samples_of(path).round(4)))


def singing(data: Path) -> Iterator[Take]:
    for path, notes in datasets.sung_notes(data, "train"):
        take = Take.of_notes(datasets.samples_of(path), notes)
        _teach(take, tolerance_semitones=2.5)
        yield take


def instruments(data: Path) -> Iterator[Take]:
    for sound, midi in datasets.instrument_notes(data, "train"):
        samples = np.pad(datasets.samples_of(sound), RATE_HZ // 16)
        if teacher.disputes(samples, midi):
            continue
        level_db = datasets.window_level_db(samples)
        audible_s = datasets.audible_s(samples)
        take = Take.of_notes(samples, Melody(np.array([midi]), audible_s[:1], audible_s[-1:] + STEP_S))
        take.between(audible_s[0] - STEP_S, audible_s[0])["sounding"] = 1
        faint = np.interp(take.time_s / STEP_S, np.arange(len(level_db)), level_db) > _INAUDIBLE_DB
        for event in ("voiced", "sounding"):
            take.labels[event][faint & (take.labels[event] == 0)] = np.nan
        yield take


def _voice(path: Path, time_s: Floats, midi: Floats) -> Take:
    """From labels of pitch alone, which say nothing of where notes begin and end."""
    take = Take.unpitched(datasets.samples_of(path))
    labels = take.labels
    nearest = midi[np.rint(np.interp(take.time_s, time_s, np.arange(len(midi)))).astype(int)]
    labels["midi"], labels["voiced"] = np.where(nearest > 0, nearest, np.nan), nearest > 0
    _teach(take, tolerance_semitones=1)
    near_voice = binary_dilation(labels["voiced"] != 0, iterations=round(_LONGEST_DIP_S / LABEL_S))
    labels["sounding"][near_voice] = labels["onset"][near_voice] = np.nan
    return take


def _teach(take: Take, tolerance_semitones: float) -> None:
    """Takes the teacher's pitch where the labels bear it out, and its voicing at their edges and in short dips."""
    midi, voiced = teacher.pitch_at(take.samples, take.time_s)
    labels, dip = take.labels, round(_LONGEST_DIP_S / LABEL_S)

    known = np.flatnonzero(labels["voiced"])
    if len(known):
        nearest = known[np.rint(np.interp(take.time_s, known * LABEL_S, np.arange(len(known)))).astype(int)]
        agreed = voiced & (np.abs(midi - labels["midi"][nearest]) < tolerance_semitones)
        agreed &= np.abs(nearest - np.arange(len(labels))) < dip
    else:
        agreed = np.zeros_like(voiced)
    too_quiet_for_teacher = binary_opening(~voiced & (labels["voiced"] == 1), np.ones(dip))
    labels["midi"] = np.select([agreed, too_quiet_for_teacher], [midi, labels["midi"]], np.nan)
    labels["exact"] = agreed
    labels["voiced"] = np.select([voiced & np.isnan(labels["midi"]), too_quiet_for_teacher], [np.nan, 0.8], voiced)
