"""What a reader finds in a file."""

from collections.abc import Callable
from dataclasses import dataclass, field

from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.scores.part import Part

BadTuneHandler = Callable[[str, HumdexError], object]  # takes a tune's number in its book, and what is wrong with it


@dataclass(frozen=True)
class Bar:
    """A bar as it is played: a repeated bar appears once for each time through."""

    number: int
    onset_s: float


@dataclass(frozen=True)
class Tune:
    """One song. `lines` holds its plausible melodies, likeliest first. Text that the file lacks is empty."""

    lines: tuple[Melody, ...]
    title: str = ""
    artist: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    bars: tuple[Bar, ...] = ()
    number: str = ""  # what its book calls it (ABC's X: field); empty outside a book
    parts: tuple[Part, ...] = field(default=(), compare=False)  # every pitched note of a score, tune or not
