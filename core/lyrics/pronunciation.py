"""A word's syllables: their letters, vowels and stress, from the CMU Pronouncing Dictionary as gruut packages it."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import cache, lru_cache

import gruut_lang_en

from humdex.core.lyrics.spelling import guess_count, split_letters

UNSTRESSED, PRIMARY, SECONDARY = 0, 1, 2  # the dictionary's own numbers
VOWELS = (
    "",
    "aɪ",
    "aʊ",
    "eɪ",
    "oʊ",
    "ɔɪ",
    "ə",
    "ɚ",
    "ɪ",
    "i",
    "ɛ",
    "ɑ",
    "æ",
    "ɔ",
    "ʌ",
    "u",
    "ʊ",
)  # the first is unknown
_VOWEL = re.compile(f"([ˈˌ]?)({'|'.join(VOWELS[1:])})")
_STRESS_OF_MARK = {"": UNSTRESSED, "ˈ": PRIMARY, "ˌ": SECONDARY}
_SUNG_AS = {"our": "are", "ours": "cars", "ev'ry": "every", "o'er": "or", "e'er": "air", "ne'er": "air"}
_ENDINGS = ("'s", "'d", "'ll", "'ve", "'re", "'")
_BEFORE_STRESS = re.compile(r"([ts]ion|cian|[ct]ial|[ct]ious|ic)s?$")
_WEAK_OPENING = re.compile(r"un|re|be|dis|mis")


@dataclass(frozen=True)
class Sound:
    """One syllable of a word."""

    letters: slice
    vowel: int  # a place in VOWELS
    stress: int


@cache
def dictionary() -> dict[str, str]:
    """Each word's commonest pronunciation. The table has no index, so it is read whole."""
    path = gruut_lang_en.get_lang_dir() / "lexicon.db"
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        return dict(database.execute("SELECT word, phonemes FROM word_phonemes WHERE pron_order = 0"))


@lru_cache(2**15)
def listed_form(word: str) -> str | None:
    """The dictionary's word for one that is spelled as sung: runnin', looove, river's."""
    forms = [_SUNG_AS.get(word, word), re.sub(r"in'?$", "ing", word)]
    forms += [word.removesuffix(ending) for ending in _ENDINGS]
    forms += [re.sub(r"(.)\1{2,}", letters, word) for letters in (r"\1", r"\1\1")]
    return next((form for form in forms if form in dictionary()), None)


@lru_cache(2**15)
def pronounce(word: str) -> tuple[Sound, ...]:
    """One syllable or more, for any word in lower-case letters. An unlisted word is guessed from its spelling."""
    marked = _VOWEL.findall(dictionary().get(listed_form(word) or "", ""))[: len(word)]
    vowels = [(VOWELS.index(vowel), _STRESS_OF_MARK[mark]) for mark, vowel in marked] or _guess(word)
    return tuple(
        Sound(letters, *vowel) for letters, vowel in zip(split_letters(word, len(vowels)), vowels, strict=True)
    )


def _guess(word: str) -> list[tuple[int, int]]:
    count = guess_count(word)
    if _BEFORE_STRESS.search(word):
        stressed = max(count - 2, 0)
    else:
        stressed = max(count - 3, int(count > 1 and bool(_WEAK_OPENING.match(word))))
    return [(0, PRIMARY if place == stressed else UNSTRESSED) for place in range(count)]
