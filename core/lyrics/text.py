"""Typed lyrics to stanzas of words, each divided into syllables."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from humdex.core.lyrics.pronunciation import Sound, dictionary, pronounce

# Labels, chords and time stamps in square brackets; "Chorus:" on a line of its own; "(x2)"; "1." before a verse.
_UNSUNG = re.compile(
    r"\[[^][\n]*]|\((?:x ?\d+|\d+ ?x)\)|^[ \t]*\d{1,2}[.)](?=\s)"
    r"|^[ \t(]*(?:verse|chorus|pre-?chorus|refrain|bridge|intro|outro)[ \t\d:.)]*$",
    re.IGNORECASE | re.MULTILINE,
)
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘`´ʼ", "'") | dict.fromkeys("\u00ad\u200b\ufeff") | {"‐": "-", "‑": "-"})
_TOKEN = re.compile(r"(\d+(?:,\d{3})*)(?:(st|nd|rd|th)\b|'?s\b)?|&|[^\W\d_]+(?:['-][^\W\d_]+)*(?:(?<=in)')?")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_NUMBER_NAMES = dict(enumerate(_SMALL.split())) | dict(
    zip(range(20, 100, 10), ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), strict=True)
)
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


@dataclass(frozen=True)
class Word:
    text: str  # as typed
    key: str  # in lower case and without accents, letter for letter
    line: int  # counted from 0 over the lines that are sung
    sounds: tuple[Sound, ...]


def read_stanzas(text: str) -> list[list[Word]]:
    """Blank lines part the stanzas. Punctuation and what is not sung are left out, and numbers are spelled."""
    lines = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).splitlines()
    stanzas: list[list[Word]] = [[]]
    number = 0
    for line in lines:
        if words := [_word(spelling, number) for spelling in _spellings(_UNSUNG.sub("", line))]:
            stanzas[-1] += words
            number += 1
        elif not line.strip():
            stanzas.append([])
    return [stanza for stanza in stanzas if stanza]


def count_syllables(words: list[Word]) -> int:
    return sum(len(word.sounds) for word in words)


def _spellings(line: str) -> Iterator[str]:
    for token in _TOKEN.finditer(line):
        if token[1]:
            *names, last = _spoken(token[1].replace(",", ""))
            yield from (*names, _ORDINALS.get(last, re.sub("y$", "ie", last) + "th") if token[2] else last)
        elif token[0] == "&":
            yield "and"
        else:
            yield from _unhyphened(token[0].split("-"))


def _unhyphened(parts: list[str]) -> list[str]:
    """Hyphens divide either one word ("hap-py") or several ("merry-go-round", "la-la")."""
    whole = "".join(parts)
    return [whole] if len(set(map(_key, parts))) > 1 and _key(whole) in dictionary() else parts


def _word(text: str, line: int) -> Word:
    key = _key(text)
    return Word(text, key, line, pronounce(key))


def _key(text: str) -> str:
    return text.lower() if text.isascii() else "".join(unicodedata.normalize("NFD", one)[0].lower()[0] for one in text)


def _spoken(digits: str) -> list[str]:
    if len(digits) > 9 or digits[0] == "0":
        return [_NUMBER_NAMES[int(digit)] for digit in digits]
    number = int(digits)
    if 1100 < number < 2100 and number % 100 >= 10:  # a year
        return _spoken(digits[:2]) + _spoken(digits[2:])
    if number in _NUMBER_NAMES:
        return [_NUMBER_NAMES[number]]
    for size, name in (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= size:
            return [*_spoken(str(number // size)), name, *(_spoken(str(number % size)) if number % size else [])]
    return [_NUMBER_NAMES[number - number % 10], _NUMBER_NAMES[number % 10]]
