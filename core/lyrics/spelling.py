"""Where a written word divides into syllables."""

import re
from itertools import pairwise

_VOWEL_RUN = re.compile(r"(?:(?<!q)u|[aeio]|y(?![aeiou]))+|(?<=[^aeiou])y")
_SILENT_END = re.compile(r"(?<![^aeiouyl]l)e$|(?<![td])ed$|(?<![scxzgh])(?<![^aeiouyl]l)es$")
_SILENT_INSIDE = re.compile(r"(?<=[aeiouy].)e|(?<=[aeiouy]..)e")
_VOWELLESS_END = re.compile(r"(?<=[^aeiouy])(n't|'ll|'s)$|[sh]ms?$")
_OPENING = re.compile(r"(?:s?[ptc]r|s?[pc]l|[bfg][lr]|dr|thr?|[cspw]h|s[nw]|qu|(?<!c)k|[^kxy'])$")


def guess_count(word: str) -> int:
    return max(len(_VOWEL_RUN.findall(_SILENT_END.sub("", word))), 1)


def split_letters(word: str, count: int) -> list[slice]:
    """`count` runs of letters that make up the word, which has at least that many."""
    cuts = [_cut(word, before, after) for before, after in pairwise(_nuclei(word, count))]
    return [slice(start, end) for start, end in pairwise([0, *cuts, len(word)])]


def _nuclei(word: str, count: int) -> list[range]:
    """The letters at the heart of each syllable."""
    runs = [range(*run.span()) for run in _VOWEL_RUN.finditer(word)]
    silent = [found.start() for pattern in (_SILENT_END, _SILENT_INSIDE) for found in pattern.finditer(word)]
    if len(runs) < count and (ending := _VOWELLESS_END.search(word)):
        runs.append(range(ending.start() + 1, len(word))[:1])
    while len(runs) > count:
        runs.remove(next((run for start in silent for run in runs if run == range(start, start + 1)), runs[-1]))
    while len(runs) < count:
        if long := next((run for run in runs if len(run) > 1), None):  # be-ing, qui-et
            runs.remove(long)
            parts = [long[:-1], long[-1:]]
        else:  # D-J
            last = max(set(range(len(word))) - {run.start for run in runs})
            parts = [range(last, last + 1)]
        runs = sorted(runs + parts, key=lambda run: run.start)
    return runs


def _cut(word: str, before: range, after: range) -> int:
    """The later syllable takes the consonants that could open a word."""
    between, rest = word[before.stop : after.start], word[after.start :]
    if rest in ("ing", "in'") and not re.search(r"(.)\1$|^th$|[^r]l$", between):
        return after.start
    if rest in ("e", "es", "ed") and re.search("(?<!ck)(?<=[^l])l$", between):
        return after.start - 2
    opening = _OPENING.search(between)
    return after.start - (len(opening[0]) if opening else 0)
