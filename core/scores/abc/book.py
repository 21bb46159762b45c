"""A file of ABC tunes. One bad tune does not lose the others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from humdex.core.errors import HumdexError
from humdex.core.scores.abc.sheet import read_sheet
from humdex.core.scores.limits import MAX_BARS, MAX_NOTES, check_count
from humdex.core.scores.performance import perform
from humdex.core.scores.text import text_lines
from humdex.core.scores.tune import BadTuneHandler, Tune

MAX_TUNES = 20_000
MAX_PLAYED_PER_CHARACTER = 4  # notes and bars, over a whole book; a real one plays out to about 1
_COMMENT = re.compile(r"(?<!\\)%.*")
_SHARED_FIELDS = tuple(f"{name}:" for name in "LMCORBS")


def read_abc(data: bytes, on_bad_tune: BadTuneHandler | None, enough: int | None) -> list[Tune]:
    check_count(data.count(b"K:"), 2 * MAX_TUNES, "keys")
    check_count(max(map(data.count, b"\r\n")), 50 * MAX_TUNES, "lines")
    tunes: list[Tune] = []
    failures: list[tuple[str, HumdexError]] = []
    allowance = MAX_NOTES + MAX_BARS
    for number, lines in _numbered_tunes(data):
        characters = sum(map(len, lines))
        try:
            tunes.append(tune := perform(read_sheet(lines), number))
            allowance += MAX_PLAYED_PER_CHARACTER * characters - len(tune.bars) - sum(map(len, tune.lines))
        except HumdexError as error:
            title = next((f" ({line[2:].strip()[:80]})" for line in lines if line.startswith("T:")), "")
            failures.append((number, HumdexError(error.code, f"Tune X:{number}{title}: {error.message}")))
            if error.code in ("too_long", "too_large") or characters > MAX_BARS:
                allowance -= min(characters, MAX_NOTES) + MAX_BARS
        if allowance < 0:
            raise HumdexError("too_long", "The book's tunes, with their repeats played out, are far too long.")
        if len(tunes) == enough:
            break
    if not tunes:
        raise failures[0][1]
    if on_bad_tune:
        for failure in failures:
            on_bad_tune(*failure)
    return tunes


def _numbered_tunes(data: bytes) -> Iterator[tuple[str, list[str]]]:
    """Each tune's number, made unique, and its lines, after those that the book's header gives to all."""
    header, *tunes = _blocks(list(_music_lines(data)))
    check_count(len(tunes), MAX_TUNES, "tunes")
    shared = list({line[0]: line[:200] for line in header if line.startswith(_SHARED_FIELDS)}.values())
    seen: Counter[str] = Counter()
    for first, *lines in tunes:
        number = re.sub(r"[^\w-]", "", first[2:])[:20] or "1"
        seen[number] += 1
        own = {line[:2] for line in lines}
        inherited = [line for line in shared if line[0] in "LM" or line[:2] not in own]
        yield number if seen[number] == 1 else f"{number}.{seen[number]}", inherited + lines


def _blocks(lines: list[str]) -> list[list[str]]:
    """The book's header, then each tune from its X: field on."""
    numbered = any(line.startswith("X:") for line in lines)
    blocks: list[list[str]] = [[]] if numbered else [[], ["X:1"]]
    has_key = False
    for before, line in pairwise(["", *lines]):
        # Tunes typed without numbers are parted by a blank line and a title.
        if not numbered and has_key and not before and line.startswith("T:"):
            blocks.append([f"X:{len(blocks)}"])
            has_key = False
        elif line.startswith("X:"):
            blocks.append([])
        has_key |= line.startswith("K:")
        blocks[-1].append(line)
    return blocks


def _music_lines(data: bytes) -> Iterator[str]:
    """Without comments and typesetting, which must not leave blank lines behind."""
    typesetting = False
    for line in text_lines(data):
        line = line.strip().lstrip("\ufeff")
        if line.startswith(("%%begin", "%%end")):
            typesetting = line.startswith("%%begin")
        typesetting &= not line.startswith("X:")
        if not typesetting and not line.startswith("%"):
            yield _COMMENT.sub("", line)
