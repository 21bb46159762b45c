"""The one way in: a file's bytes to its tunes. Each format's reader is imported when it is first needed."""

import codecs
import re
from pathlib import PurePath

from humdex.core.errors import HumdexError
from humdex.core.scores.limits import MAX_SCORE_BYTES, check_bytes
from humdex.core.scores.tune import BadTuneHandler, Tune

__all__ = ["MAX_SCORE_BYTES", "READER_VERSION", "SCORE_SUFFIXES", "looks_like_score", "read_only_tune", "read_score"]

READER_VERSION = 2  # raise it when the same file would give other lines, so that libraries read their files again
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".mid", ".midi", ".kar", ".rmi"), "midi"),
    **dict.fromkeys((".musicxml", ".xml"), "musicxml"),
    **dict.fromkeys((".krn", ".kern"), "kern"),
    ".mxl": "mxl",
    ".abc": "abc",
}
SCORE_SUFFIXES = frozenset(_FORMAT_OF_SUFFIX)
_HEAD_BYTES = 2**15


def looks_like_score(data: bytes) -> bool:
    return _format_of(data) is not None


def read_only_tune(data: bytes, name: str, advice: str) -> Tune:
    """Refuses a book, with that advice."""
    tune, *others = read_score(data, name, enough=2)
    if others:
        raise HumdexError("invalid", f"The file holds several tunes. {advice}")
    return tune


def read_score(
    data: bytes, name: str = "", on_bad_tune: BadTuneHandler | None = None, enough: int | None = None
) -> list[Tune]:
    """The file's tunes, one or more. Its content tells the format; the name helps where the content does not.

    A book's bad tunes are left out and passed to `on_bad_tune`. If no tune is good, the first one's error is raised.
    A book is read no further once it has given `enough` tunes.
    """
    check_bytes(len(data), MAX_SCORE_BYTES, "The score")
    if not data or data.isspace():
        raise HumdexError("empty", "The file is empty.")
    match _format_of(data) or _FORMAT_OF_SUFFIX.get(PurePath(name).suffix.lower()):
        case "midi":
            from humdex.core.scores.midi import read_midi

            return [read_midi(data)]
        case "abc":
            from humdex.core.scores.abc.book import read_abc

            return read_abc(data, on_bad_tune, enough)
        case "kern":
            from humdex.core.scores.kern import read_kern

            return [read_kern(data)]
        case "mxl":
            from humdex.core.scores.musicxml import read_mxl

            return [read_mxl(data)]
        case "musicxml":
            from humdex.core.scores.musicxml import read_musicxml

            return [read_musicxml(data)]
    raise HumdexError("not_a_score", "The file is not MIDI, MusicXML, ABC or kern.")


def _format_of(data: bytes) -> str | None:
    if data.startswith(b"MThd") or (data.startswith(b"RIFF") and data[8:12] == b"RMID"):
        return "midi"
    if data.startswith(b"PK\x03\x04"):
        return "mxl"
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = data[:_HEAD_BYTES].decode("utf-16" if wide else "utf-8-sig", "replace")
    if "\0" in head[:1024]:  # sound or a picture, in which any pattern turns up by chance
        return None
    if re.search(r"<score-(part|time)wise", head):
        return "musicxml"
    if re.search(r"(^|\s)\*\*kern\s", head):
        return "kern"
    if re.search(r"(^|[\r\n])[ \t]*[XT]:", head) and re.search(r"[\r\n][ \t]*K:", head):
        return "abc"
    return None
