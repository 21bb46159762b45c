"""The text in a score: decoding it, and choosing a title, an artist and metadata from it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import chardet

from humdex.core.melody.types import Melody
from humdex.core.scores.tune import Bar, Tune

# A few letters among many notes are too little to tell rarer code pages from these.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030", "big5hkscs", "cp949")
MAX_FIELD_CHARACTERS = 500
MAX_WORDS_CHARACTERS = 10_000
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufeff]+")

Details = list[tuple[str, str]]  # (metadata key, text) in the file's order; a key may come again


def encoding_of(data: bytes) -> str:
    return chardet.detect(data, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def text_lines(data: bytes) -> list[str]:
    # Notes are no language: only the lines with accents or another script say what the encoding is.
    worded = b"\n".join(line for line in data.splitlines() if not line.isascii())
    return re.split(r"\r\n?|\n", data.decode(encoding_of(worded), "replace"))


def joined_syllables(syllables: Iterable[str]) -> str:
    """Words from syllables, where a hyphen at either end joins one to its neighbour."""
    return re.sub(r"(?<!-)-++ -*| -+", "", " ".join(syllables))


def described_tune(lines: tuple[Melody, ...], details: Details, bars: tuple[Bar, ...] = (), number: str = "") -> Tune:
    """The first `title` names the tune and the others are kept beside it. The composer stands in for an artist."""
    texts: dict[str, list[str]] = defaultdict(list)
    for key, text in details:
        if tidy := unicodedata.normalize("NFC", _BLANKS.sub(" ", text).strip()):
            texts[key].append(tidy)
    title, *texts["other_titles"] = dict.fromkeys(texts.pop("title", [""]))
    words = " ".join(texts.pop("words", []))[:MAX_WORDS_CHARACTERS]
    fields = {key: "; ".join(dict.fromkeys(values))[:MAX_FIELD_CHARACTERS] for key, values in texts.items()}
    artist = fields.pop("artist", fields.get("composer", ""))
    metadata = {key: text for key, text in (fields | {"words": words}).items() if text}
    return Tune(lines, title[:MAX_FIELD_CHARACTERS], artist, metadata, bars, number)
