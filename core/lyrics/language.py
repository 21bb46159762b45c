"""Refusing lyrics that are not English, without refusing names, nonsense or "la la la"."""

import unicodedata

from humdex.core.errors import HumdexError
from humdex.core.lyrics.features import Vocabulary, entry
from humdex.core.lyrics.pronunciation import listed_form
from humdex.core.lyrics.text import Word

MAX_OTHER_SCRIPT_SHARE = 0.2
FAMILIAR_SHARE = 0.7  # of the letters: a text with this much in common English words needs no second opinion
FOREIGN_LOG_ODDS = 15  # by which another language must beat English


def check_english(words: list[Word], vocabulary: Vocabulary) -> None:
    letters = "".join(word.key for word in words)
    other_script = sum(not unicodedata.name(one, "").startswith("LATIN") for one in letters if not one.isascii())
    if other_script > MAX_OTHER_SCRIPT_SHARE * len(letters) or _sounds_foreign(words, vocabulary):
        raise HumdexError("not_english", "The lyrics do not seem to be in English, the only language that is judged.")


def _sounds_foreign(words: list[Word], vocabulary: Vocabulary) -> bool:
    keys = {word.key for word in words}
    familiar = [key for key in keys if {entry(key), entry(listed_form(key) or key)} & vocabulary.words.keys()]
    if sum(map(len, familiar)) >= FAMILIAR_SHARE * sum(map(len, keys)):
        return False
    import py3langid  # takes a second to load

    # Each word once, or a refrain of nonsense would pile up evidence for whichever language it resembles.
    scores = dict(py3langid.rank(" ".join(dict.fromkeys(word.text.lower() for word in words))))
    return max(scores.values()) - scores["en"] > FOREIGN_LOG_ODDS
