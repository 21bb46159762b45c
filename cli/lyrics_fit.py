"""`humdex lyrics-fit`"""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from pathlib import Path
from shutil import get_terminal_size
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import answer_each, printable
from humdex.core.errors import HumdexError

if TYPE_CHECKING:
    from humdex.core.lyrics.fit import LyricsFit

Column = tuple[str, str, str]  # the notes, the syllable under them, and its clash's mark


def _read_lyrics(name: str) -> str:
    from humdex.core.lyrics.fit import MAX_CHARACTERS
    from humdex.core.scores.read import looks_like_score
    from humdex.core.scores.text import text_lines

    try:
        with click.open_file(name, "rb") as file:
            data = file.read(4 * MAX_CHARACTERS + 4)  # enough to be refused as too long in any encoding
    except OSError as error:
        raise HumdexError("unreadable", f"The lyrics file {name} cannot be read: {error.strerror}.") from error
    text = "\n".join(text_lines(data))
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")) or looks_like_score(data):
        raise HumdexError("invalid", f"{name} is not plain text. Give the lyrics first, as .txt, and then the melody.")
    return text


def _lines(result: LyricsFit) -> Iterator[list[Column]]:
    from humdex.core.melody.key import estimate_key
    from humdex.core.melody.types import Melody

    key = estimate_key(Melody.from_notes(result.notes))
    marks = {clash: f"^{number}" for number, clash in enumerate(result.clashes, 1)}
    for _, line in groupby(result.syllables, lambda syllable: syllable.line):
        syllables, columns = list(line), []
        for syllable, following in zip(syllables, [*syllables[1:], None], strict=True):
            names = [key.spell(result.notes[note].midi).name for note in syllable.notes]
            hyphen = "-" if following and following.word == syllable.word else ""
            notes = "~".join(names if len(names) < 7 else [*names[:3], f"({len(names) - 3} more)"])
            columns.append((notes, printable(syllable.text) + hyphen, marks.get(syllable.clash or "", "")))
        yield columns


def _wrapped(columns: list[Column], width: int) -> Iterator[list[str]]:
    rows = ["", "", ""]
    for column in columns:
        size = max(map(len, column)) + 1
        if rows[0] and len(rows[0]) + size > width:
            yield rows
            rows = ["", "", ""]
        rows = [row + cell.ljust(size) for row, cell in zip(rows, column, strict=True)]
    yield rows


def _show(_: str, result: LyricsFit) -> None:
    click.secho(f"{result.summary}: fit {result.fit:.0%}", bold=True)
    verses = result.syllables[-1].verse + 1
    counts = f"{len(result.syllables):,} syllables on {len(result.notes):,} notes"
    click.echo(f"  rhythm  {result.rhythm:4.0%}  {counts}{f', sung {verses} times' * (verses > 1)}")
    moods = f"the words seem {result.lyrics_emotion or 'neutral'}, and the tune {result.melody_emotion or 'neutral'}"
    click.echo(f"  emotion {result.emotion:4.0%}  {moods}")
    for columns in _lines(result):
        for notes, words, marks in _wrapped(columns, get_terminal_size().columns - 2):
            click.echo(f"\n  {click.style(notes.rstrip(), dim=True)}\n  {words.rstrip()}")
            if marks.strip():
                click.secho(f"  {marks.rstrip()}", fg="red")
    if result.clashes:
        click.echo("".join(f"\n  ^{number} {advice}" for number, advice in enumerate(result.clashes.values(), 1)))


@click.command("lyrics-fit")
@click.argument("lyrics_file", metavar="LYRICS.txt")
@click.argument("melody_file", metavar="MELODY_FILE")
@click.option("--start", "start_s", type=click.FloatRange(0), default=0, help="Use the tune from this second on.")
@click.option("--end", "end_s", type=click.FloatRange(0), default=inf, help="Use the tune up to this second.")
@options.json
def command(lyrics_file: str, melody_file: str, start_s: float, end_s: float, as_json: bool) -> None:
    """Judge whether English words suit a tune.

    The melody is a score or a recording. Give - to read the lyrics from standard input.
    """
    from humdex.core.lyrics.fit import lyrics_fit
    from humdex.core.lyrics.tune import read_melody

    def answer(file: str) -> LyricsFit:
        lyrics, melody = _read_lyrics(lyrics_file), read_melody(Path(file), file)
        if not len(passage := melody.between(start_s, end_s)):
            whole = f"{melody.onset_s[0]:.1f} to {melody.offset_s[-1]:.1f} s"
            raise HumdexError("no_melody", f"No notes lie between --start and --end. The tune runs from {whole}.")
        return lyrics_fit(lyrics, passage)

    answer_each([melody_file], answer, _show, as_json)
