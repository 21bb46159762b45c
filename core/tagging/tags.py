"""What is said of a piece."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from humdex.core.arrays import Floats

TAGGER_VERSION = 1  # raise it when the same file would get other tags, so that libraries tag their songs again
SOUND_DIMENSIONS = 32
SURE = 0.5  # a label at least this probable is worth showing as the song's own
UNCLEAR = 0.25  # and a best label under this is not worth mentioning

KINDS = ("genre", "instrument", "emotion")
GENRES = ("blues", "classical", "country", "disco", "hiphop", "jazz", "metal", "pop", "reggae", "rock")
INSTRUMENTS = (
    *("accordion", "banjo", "bass_clarinet", "bassoon", "cello", "clarinet", "contrabassoon", "double_bass"),
    *("electric_guitar", "english_horn", "flute", "french_horn", "guitar", "harpsichord", "mandolin", "oboe"),
    *("organ", "piano", "saxophone", "trombone", "trumpet", "viola", "violin", "voice"),
)
CHORDAL = ("accordion", "banjo", "electric_guitar", "guitar", "harpsichord", "organ", "piano")


@dataclass(frozen=True)
class Tag:
    label: str
    probability: float


@dataclass(frozen=True)
class Labels:
    """Each list is best first and adds up to 1, or is empty where there is nothing to judge by."""

    genre: list[Tag] = field(default_factory=list)
    instrument: list[Tag] = field(default_factory=list)
    emotion: list[Tag] = field(default_factory=list)
    valence: float = 0.0
    arousal: float = 0.0


@dataclass(frozen=True)
class Tags(Labels):
    """`sound` is a unit vector, or empty; recordings that sound alike have a large dot product."""

    sound: list[float] = field(default_factory=list)


def ranked(labels: Sequence[str], probabilities: Floats) -> list[Tag]:
    pairs = sorted(zip(labels, probabilities.tolist(), strict=True), key=lambda pair: -pair[1])
    return [Tag(label, round(probability, 5)) for label, probability in pairs]
