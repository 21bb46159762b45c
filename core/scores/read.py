"""The one way in: a file's bytes to its tunes."""

from collections.abc import Callable

from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.scores.tune import Tune

READER_VERSION = 1
MAX_SCORE_BYTES = 8 * 2**20
SCORE_SUFFIXES = frozenset({".mid", ".midi", ".kar", ".rmi", ".abc", ".musicxml", ".xml", ".mxl", ".krn"})


def looks_like_score(data: bytes) -> bool:
    return data.startswith(b"MThd")


def read_score(
    data: bytes, name: str = "", on_bad_tune: Callable[[str, HumdexError], object] | None = None
) -> list[Tune]:
    import symusic

    if not data:
        raise HumdexError("empty", "The file is empty.")
    try:
        score = symusic.Score.from_midi(data, "second")
    except (RuntimeError, ValueError) as error:
        raise HumdexError("undecodable", "The file is not a score that humdex reads.") from error
    tracks = [track.notes.numpy() for track in score.tracks if not track.is_drum and len(track.notes)]
    if not tracks:
        raise HumdexError("no_melody", "The file has no pitched notes.")
    lines = (
        Melody.top_voice(n["pitch"].astype("i2"), n["time"].astype(float), (n["time"] + n["duration"]).astype(float))
        for n in tracks[:3]
    )
    return [Tune(tuple(lines))]
