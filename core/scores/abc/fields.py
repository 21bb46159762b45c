"""The values of ABC's fields. One that cannot be understood changes nothing."""

import html
import re
import unicodedata

from humdex.core.errors import HumdexError
from humdex.core.scores.limits import MAX_BARS

ALTERATIONS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
_FIFTHS = "FCGDAEB"
_MODE_FIFTHS = {"lyd": 1, "mix": -1, "dor": -2, "m": -3, "min": -3, "aeo": -3, "phr": -4, "loc": -5}
_KEY = re.compile(r"(?i)(?!bass|alto|clef|exp)([A-G])([#b♯♭]?)\s*(maj|min|mix|dor|phr|lyd|loc|aeo|m(?![a-z]))?")
_FRACTION = re.compile(r"(\d{1,3})/([1-9]\d{0,2})")
_ACCENTS = dict(zip("`'^~\"ocvuH", "\u0300\u0301\u0302\u0303\u0308\u030a\u0327\u030c\u0306\u030b", strict=True))
_LIGATURES = {"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å", "/o": "ø", "/O": "Ø"}
_ESCAPE = re.compile(
    r"\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|(" + "|".join(_LIGATURES) + r")|([`'^~\"ocvuH])([A-Za-z])|([%&\\]))"
)


def key_signature(value: str, present: dict[str, int]) -> dict[str, int]:
    """Each letter's alteration in semitones."""
    signature = present
    if key := _KEY.match(value):
        fifths = _FIFTHS.index(key[1].upper()) - 1 + _MODE_FIFTHS.get((key[3] or "").lower(), 0)
        fifths += {"#": 7, "♯": 7, "b": -7, "♭": -7}.get(key[2], 0)
        signature = {letter: (fifths - place + 6) // 7 for place, letter in enumerate(_FIFTHS)}
    if value.startswith(("HP", "Hp")):  # the Highland pipes' scale
        signature = {"F": 1, "C": 1}
    elif value.lower().startswith("none") or "exp" in value.split():
        signature = {}
    explicit = re.findall(r"(\^\^?|__?|=)([A-Ga-g])", re.sub(r"\w{2,20}=\S+", "", value))
    return signature | {letter.upper(): ALTERATIONS[sign] for sign, letter in explicit}


def transposition(value: str, present: int) -> int:
    """Semitones from written to sounding pitch, as a K: or V: field sets them."""
    shifts = [
        int(number) * (12 if unit == "octave" else 1)
        for unit, number in re.findall(r"(octave|transpose)=([-+]?\d\d?)", value)
    ]
    shifts += [12 if sign == "+" else -12 for sign in re.findall(r"(?:treble|bass|alto|tenor)\d?([-+])8", value)]
    return sum(shifts) if shifts else present


def note_beats(value: str) -> float | None:
    """The length of "1/8", or of "1/4 1/8" together."""
    whole_notes = sum(int(count) / int(unit) for count, unit in _FRACTION.findall(value))
    return 4 * whole_notes or (4 if value == "1" else None)


def metre(value: str) -> tuple[int, int] | None:
    """How many of which note fill a bar; None for free metre."""
    if value.startswith("C"):
        return (2, 2) if "|" in value else (4, 4)
    found = re.search(r"(\d\d?(?:\+\d\d?){0,9})\)?/([1-9]\d?)", value.replace(" ", ""))
    return (sum(map(int, found[1].split("+"))), int(found[2])) if found else None


def beats_per_minute(value: str) -> float:
    """Zero for a tempo in words alone. A bare number is taken to count quarter notes, as its writers mostly mean."""
    note, _, rate = re.sub(r'"[^"]*"', "", value).rpartition("=")
    found = re.fullmatch(r"\s*(\d{1,4})(\.\d*)?\s*", rate)
    return int(found[1]) * (note_beats(note) or 1) if found else 0


def form(value: str) -> list[str]:
    """The order of parts in a header's P: field: "A(BC)2" is ABCBC. Empty where the field is a remark."""
    if not re.fullmatch(r"[A-Z\d(). ]+", value):
        return []
    groups, last = [""], ""
    for token in re.findall(r"\d{1,5}|[A-Z()]", value):
        if token == "(":
            groups.append("")
        elif token == ")":
            last = groups.pop() if len(groups) > 1 else ""
            groups[-1] += last
        elif token.isdigit():
            groups[-1] += last * min(int(token) - 1, MAX_BARS // max(len(last), 1) + 1)
        else:
            groups[-1] += (last := token)
        if len(groups[-1]) > MAX_BARS:
            raise HumdexError("too_long", f"The P: field plays out to more than {MAX_BARS:,} parts.")
    return list("".join(groups))


def plain_text(value: str) -> str:
    """With escapes such as \\'e, \\u00e9 and &eacute; turned into letters."""

    def letter(escape: re.Match[str]) -> str:
        code, ligature, accent, base, literal = escape.groups()
        if accent:
            return unicodedata.normalize("NFC", base + _ACCENTS[accent])
        return chr(int(code, 16)) if code else literal or _LIGATURES[ligature]

    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), _ESCAPE.sub(letter, value))


def sung_words(value: str) -> str:
    """A w: line without the signs that fit its syllables to the notes."""
    words = re.sub(r"(?<!\\)-[-_*|\s]*|_", "", plain_text(value))
    return re.sub(r"[*|~]|\\$", " ", words).replace("\\-", "-")
