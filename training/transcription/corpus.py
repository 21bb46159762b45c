"""All the training sound, and the mix in which it is drawn."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.progress import Progress
from humdex.training.transcription import recorded, rendered, simulated
from humdex.training.transcription.rooms import Rooms
from humdex.training.transcription.takes import Take


@dataclass(frozen=True)
class Source:
    share: float
    semitones: tuple[float, float]  # how far it is transposed
    is_voice: bool


SOURCES = {
    "hums": Source(0.15, (-7, 9), is_voice=True),
    "voices": Source(0.08, (-8, 12), is_voice=True),
    "singing": Source(0.23, (-6, 5), is_voice=True),
    "instruments": Source(0.17, (-2.5, 3.5), is_voice=False),
    "solos": Source(0.17, (-2, 2), is_voice=False),
    "simulated": Source(0.14, (-1, 1), is_voice=False),
}  # noise alone makes up the rest


def read_takes(data: Path, rng: np.random.Generator, progress: Progress) -> dict[str, Take]:
    readers = {
        "solos": rendered.solos(rng),
        "simulated": simulated.performances(rng),
        "singing": recorded.singing(data),
        "hums": recorded.hums(data),
        "voices": recorded.voices(data),
        "instruments": recorded.instruments(data),
        "noises": recorded.noises(data),
        "accompaniments": recorded.accompaniments(data),
    }
    takes = {}
    for done, (name, reader) in enumerate(readers.items()):
        progress("preparing sound", done, len(readers))
        takes[name] = Take.joined(reader)
    return takes


class Corpus:
    def __init__(self, takes: dict[str, Take], rng: np.random.Generator) -> None:
        self.takes, self.rng = takes, rng
        self.rooms = Rooms(rng, takes["noises"], takes["accompaniments"])

    def draw(self) -> tuple[Floats, np.ndarray]:
        """A new excerpt's samples, and a label for each of its frames."""
        luck = self.rng.random()
        for name, source in SOURCES.items():
            if (luck := luck - source.share) < 0:
                semitones = self.rng.triangular(source.semitones[0], 0, source.semitones[1])
                return self.rooms.hear(self.takes[name], semitones, is_voice=source.is_voice)
        return self.rooms.hear_nothing()
