"""A song's text: title, artist and metadata.

Details come in layers. Each overrides the ones before it and is replaced as a whole by its own source, so a changed
CSV row needs no analysis and an edit outlasts every later run. An empty value hides the layers below.

The layer "tags" holds what the models say of the song. It is no detail, and gives way to a detail of the same name.
"""

import base64
import re
import secrets
import unicodedata
from collections.abc import Mapping

import xxhash

from humdex.core.errors import HumdexError

Details = dict[str, str]

LAYERS = ("name", "file", "listing", "edits")
RESERVED_NAMES = ("id", "file", "tune", "title", "artist")  # the CSV columns that are not metadata
MAX_ID_CHARACTERS = 200
MAX_VALUE_CHARACTERS = 20_000
MAX_FIELDS = 200

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # PostgreSQL refuses NUL, and UTF-8 a lone surrogate
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "ħ": "h", "’": "'", "‘": "'"}
)


def clean(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text).strip()


def fold(text: str) -> str:
    """The text without its case, accents and uneven spacing."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN_LETTERS)
    return " ".join(clean(text).lower().split())


def digest(data: bytes) -> int:
    """63 bits, which fit a BIGINT."""
    return xxhash.xxh3_64_intdigest(data) >> 1


def facet(name: str, value: str) -> int:
    return digest(f"{fold(name)}\n{fold(value.replace('_', ' '))}".encode())


def merged(layers: Mapping[str, Details]) -> Details:
    details: Details = {}
    for name in LAYERS:
        details.update(layers.get(name, {}))
    return {name: value for name, value in details.items() if value}


def standing_tags(layers: Mapping[str, Details], details: Details) -> Details:
    return {name: label for name, label in layers.get("tags", {}).items() if name not in details}


def given(title: str | None, artist: str | None, metadata: Mapping[str, str] | None) -> Details:
    """The details that a caller gave, checked."""
    details = {clean(name).lower(): value for name, value in (metadata or {}).items()}
    if "" in details or not details.keys().isdisjoint(RESERVED_NAMES):
        raise HumdexError("invalid", f"A metadata name cannot be empty or one of: {', '.join(RESERVED_NAMES)}.")
    details |= {name: value for name, value in (("title", title), ("artist", artist)) if value is not None}
    return checked({name: clean(value) for name, value in details.items()})


def checked(details: Details) -> Details:
    if len(details) > MAX_FIELDS:
        raise HumdexError("too_large", f"A song may have at most {MAX_FIELDS} details.")
    if any(len(name) + len(value) > MAX_VALUE_CHARACTERS for name, value in details.items()):
        raise HumdexError("too_large", f"A detail may have at most {MAX_VALUE_CHARACTERS:,} characters.")
    return details


def checked_id(song_id: str) -> str:
    if song_id in ("", ".", "..") or len(song_id) > MAX_ID_CHARACTERS or not song_id.isprintable():
        raise HumdexError("invalid", f"An id is 1 to {MAX_ID_CHARACTERS} printable characters, and not `.` or `..`.")
    return song_id


def new_id() -> str:
    """60 random bits, safe in a URL. Spreadsheets would take some hexadecimal ids for numbers."""
    return base64.b32encode(secrets.token_bytes(10))[:12].decode().lower()
