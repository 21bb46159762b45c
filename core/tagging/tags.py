"""What is said of a piece."""

from dataclasses import dataclass, field

TAGGER_VERSION = 1  # raise it when the same file would get other tags, so that libraries tag their songs again
SOUND_DIMENSIONS = 32
SURE = 0.5  # a label at least this probable is worth showing as the song's own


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
