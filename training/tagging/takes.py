"""What the timbre network learns from: every source of sound, by label and by collection."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import fft

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.training.tagging.banks import BANKS, performances
from humdex.training.tagging.datasets import Clip, speech
from humdex.training.transcription.datasets import index, noises, samples_of

Takes = dict[tuple[str, str], list[Floats]]  # by label and collection


def read_takes(data: Path, notes: list[Clip], songs: list[Clip], rng: np.random.Generator) -> Takes:
    """`notes` are the orchestra's. `songs` are labelled `ensemble`, or by the one instrument in them."""
    takes: Takes = defaultdict(list)
    for clip in notes:
        takes[clip.label, "notes"].append(clip.samples)
    for label in sorted({clip.label for clip in notes}):
        takes[label, "joined"] = [_joined(takes[label, "notes"], rng) for _ in range(30)]
    for clip in songs:
        takes[clip.label, "songs"].append(clip.samples)
    for bank in BANKS:
        for label, singles, phrases in performances(bank, rng):
            takes[label, "banks"] += [*singles, *phrases, *phrases]
    solos = [take for (_, kind), group in takes.items() if kind in ("banks", "joined") for take in group]
    takes["ensemble", "summed"] = [_summed(solos, rng) for _ in range(300)]
    singers: list[tuple[str, dict[str, str], int]] = [("notes", {}, 1), ("mixes", {}, 3), ("hums", {"fold": "A"}, 3)]
    takes["voice", "recorded"] = [
        samples_of(data / folder / row["file"])[: 12 * RATE_HZ]
        for folder, wanted, every in singers
        for row in index(data / folder, split="train", **wanted)[::every]
    ]
    takes["speech", "recorded"] = list(speech("train", each=60))
    takes["noise", "recorded"] = [samples_of(path) for path in noises(data, "train")] * 2
    takes["noise", "made"] = [coloured_noise(rng) for _ in range(100)]
    return takes


def coloured_noise(rng: np.random.Generator, duration_s: float = 3) -> Floats:
    """From blue to brown, and sometimes under the hum of the mains."""
    time_s = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    white = fft.rfft(rng.standard_normal(len(time_s)))
    noise = fft.irfft(white * np.arange(1, len(white) + 1) ** rng.uniform(-1.2, 0.4), len(time_s))
    if rng.random() < 0.25:
        harmonic = np.arange(1, 9)
        mains = np.sin(2 * np.pi * rng.choice([50, 60]) * np.outer(time_s, harmonic)) @ (rng.random(8) / harmonic**2)
        noise += mains * noise.std() * 10 ** rng.uniform(0, 2)
    return (0.1 * noise / noise.std()).astype(np.float32)


def _joined(notes: list[Floats], rng: np.random.Generator) -> Floats:
    """A phrase of single notes, each fading as the next begins."""
    phrase, at, fade = np.zeros(5 * RATE_HZ, np.float32), 0, RATE_HZ // 20
    step = rng.uniform(0.15, 0.5) * RATE_HZ
    while at < 3 * RATE_HZ:
        note = notes[rng.integers(len(notes))][: int(step * rng.choice([1, 1, 2])) + fade]
        phrase[at : at + len(note)] += note / note.std() * (np.arange(len(note), 0, -1) / fade).clip(max=1)
        at += max(len(note) - fade, fade)
    return phrase[: at + fade]


def _summed(solos: list[Floats], rng: np.random.Generator) -> Floats:
    parts = (np.resize(solos[place], 4 * RATE_HZ) for place in rng.choice(len(solos), rng.integers(4, 8)))
    return np.sum([part / (part.std() + 1e-6) for part in parts], axis=0)
