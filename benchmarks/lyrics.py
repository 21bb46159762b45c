"""Tells true lyrics from counterexamples on `valid` songs, beside judges that see only the words, tune or counts.

    python -m benchmarks.lyrics --data DIR

Every verse goes in as typed text, in one line, so nothing leans on the data's syllables. Verses trade words in pairs:
each text and each tune is then true as often as false, and neither can give the answer away alone.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path
from time import perf_counter

import click
import numpy as np

from benchmarks.harness import print_table
from humdex.core.arrays import Floats
from humdex.core.errors import HumdexError
from humdex.core.lyrics.fit import LyricsFit, lyrics_fit
from humdex.core.lyrics.matcher import WEIGHTS, Matcher
from humdex.core.lyrics.text import Word, count_syllables, read_stanzas
from humdex.core.melody.types import Melody
from humdex.core.tagging.circle import steps_apart
from humdex.training.lyrics.corpus import Song, Verse, read_songs

VERSE_SYLLABLES = 32
OTHER_LENGTHS = (10, 20, 64)

Pair = tuple[str, Melody]
Judge = Callable[[str, Melody], float]


@dataclass(frozen=True)
class Trials:
    """Each true pair, and its tune with other words."""

    true: list[Pair]
    false: list[Pair]

    def scores(self, judge: Judge) -> tuple[Floats, Floats]:
        return np.array([judge(*pair) for pair in self.true]), np.array([judge(*pair) for pair in self.false])


def typed(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def draw_verses(songs: list[Song], syllables: int, each: int, rng: np.random.Generator) -> list[Verse]:
    """Up to `each` from every song, starting at any word and not overlapping."""
    verses = []
    for song in songs:
        found: list[Verse] = []
        for first_word in rng.permutation(len(song.words)):
            verse = song.verse(first_word, syllables)
            if verse and all(abs(verse.first_syllable - other.first_syllable) >= syllables for other in found):
                found.append(verse)
            if len(found) == each:
                break
        verses += found
    return [verses[place] for place in rng.permutation(len(verses))]


def shuffled(verses: list[Verse], rng: np.random.Generator) -> Trials:
    texts = [(typed(verse.words), " ".join(rng.permutation(typed(verse.words).split()))) for verse in verses]
    kept = [(*two, verse.melody) for two, verse in zip(texts, verses, strict=True) if two[0] != two[1]]
    return Trials([(true, melody) for true, _, melody in kept], [(false, melody) for _, false, melody in kept])


def traded(verses: list[Verse], suits: Callable[[Verse, Verse], bool] = lambda *_: True) -> Trials:
    waiting: list[Verse] = []
    trials = Trials([], [])
    for verse in verses:
        if other := next((one for one in waiting if one.song is not verse.song and suits(one, verse)), None):
            waiting.remove(other)
            for own, lender in (verse, other), (other, verse):
                trials.true.append((typed(own.words), own.melody))
                trials.false.append((typed(lender.words), own.melody))
        else:
            waiting.append(verse)
    return trials


def chosen(true: Floats, false: Floats) -> float:
    """How often the true words score higher on the same tune. A tie counts half."""
    return float(np.mean((true > false) + (true == false) / 2))


def told(true: Floats, false: Floats, threshold: float | None) -> float:
    """How often one pair alone is called rightly. With no threshold, at the best one in hindsight."""
    thresholds = np.append(true, np.inf) if threshold is None else [threshold]
    return max(float(np.mean(np.append(true >= one, false < one))) for one in thresholds)


class Bench:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.answer = cache(self._answer)
        self.times_ms: list[float] = []
        # Beside each judge, its threshold.
        self.judges: dict[str, tuple[Judge, float | None]] = {
            "humdex": (self.fit, 0.5),
            "Lyrics only": (self.fluency, None),
            "Melody only": (lambda _, melody: self.fit("la " * len(melody), melody), None),
            "Counting": (lambda text, melody: -abs(count_syllables(read_stanzas(text)[0]) - len(melody)), None),
        }

    def _answer(self, text: str, melody: Melody) -> LyricsFit | None:
        started = perf_counter()
        try:
            return lyrics_fit(text, melody, self.matcher)
        except HumdexError:
            return None
        finally:
            self.times_ms.append(1000 * (perf_counter() - started))

    def time_ms(self) -> Floats:
        return np.percentile(self.times_ms, [50, 99])

    def fit(self, text: str, melody: Melody) -> float:
        """A text refused as not English scores 0."""
        return answer.fit if (answer := self.answer(text, melody)) else 0

    def emotion(self, text: str, melody: Melody) -> float:
        return answer.emotion if (answer := self.answer(text, melody)) else 0.5

    def fluency(self, text: str, _: Melody) -> float:
        return float(self.matcher.read(self.matcher.vocabulary.encode(read_stanzas(text)[0]))[1].sum())

    def _label(self, text: str) -> str:
        return self.matcher.lexicon.label([word.key for word in read_stanzas(text)[0]]) or ""

    def opposed(self, verses: list[Verse]) -> Trials:
        labels = {verse: label for verse in verses if (label := self._label(typed(verse.words)))}
        return traded(list(labels), lambda first, second: steps_apart(labels[first], labels[second]) == 2)

    def kindred(self, opposed: Trials) -> Trials:
        """Words of the tune's own emotion against opposed ones, both borrowed, so that rhythm cannot help."""
        trials = Trials([], [])
        waiting: dict[frozenset[str], dict[str, Pair]] = {}
        for first, second in zip(opposed.true[::2], opposed.true[1::2], strict=True):
            trade = {self._label(text): (text, melody) for text, melody in (first, second)}
            if (other := waiting.pop(frozenset(trade), None)) is None:
                waiting[frozenset(trade)] = trade
                continue
            for tunes, texts in (trade, other), (other, trade):
                for own, opposite in permutations(trade):
                    trials.true.append((texts[own][0], tunes[own][1]))
                    trials.false.append((texts[opposite][0], tunes[own][1]))
        return trials

    def rows(self, name: str, trials: Trials, in_pairs: bool = True) -> Iterator[list[object]]:
        scores = [(*trials.scores(judge), threshold) for judge, threshold in self.judges.values()]
        if in_pairs:
            yield [f"{name}: true chosen", len(trials.true), *(chosen(true, false) for true, false, _ in scores)]
        yield [f"{name}: called alone", 2 * len(trials.true), *(told(*judged) for judged in scores)]

    def marks(self, name: str, pairs: list[Pair]) -> list[object]:
        answers = [answer for pair in pairs if (answer := self.answer(*pair))]
        clashing = np.mean([bool(syllable.clash) for answer in answers for syllable in answer.syllables])
        fits = np.array([self.fit(*pair) for pair in pairs])
        return [name, len(pairs), np.median(fits), np.mean(fits >= 0.5), clashing, len(pairs) - len(answers)]


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--model", type=click.Path(exists=True, file_okay=False, path_type=Path), default=WEIGHTS)
def main(data: Path, model: Path) -> None:
    songs, bench, rng = read_songs(data, "valid"), Bench(Matcher(model)), np.random.default_rng(0)
    verses = draw_verses(songs, VERSE_SYLLABLES, 4, rng)
    sets = {"Shuffled": shuffled(verses, rng), "Fluent": traded(verses), "Opposed": bench.opposed(verses)}
    rows = [row for name, trials in sets.items() for row in bench.rows(name, trials)]
    size = len(sets["Opposed"].true)
    parts = sets["Shuffled"], sets["Opposed"]
    mixed = Trials(
        [pair for part in parts for pair in part.true[:size]], [pair for part in parts for pair in part.false[:size]]
    )
    rows += bench.rows("Half true, a quarter shuffled, a quarter opposed", mixed, in_pairs=False)
    print_table((f"Verses of {VERSE_SYLLABLES} syllables", "Of", *bench.judges), rows)
    print("\nA verse takes {:.1f} ms at the median, {:.1f} ms at the 99th percentile.".format(*bench.time_ms()))
    kindred = bench.kindred(sets["Opposed"])
    preferred = chosen(*kindred.scores(bench.emotion))
    print(f"The emotion part prefers kindred words in {preferred:.3f} of {len(kindred.true)}.")

    marks = [bench.marks("True", sets["Shuffled"].true), *(bench.marks(name, one.false) for name, one in sets.items())]
    print_table(("Words", "Of", "Median fit", "Fit of 0.5 or more", "Syllables marked", "Refused"), marks)

    rows = []
    for syllables in OTHER_LENGTHS:
        verses = draw_verses(songs, syllables, 1 + (syllables < 64), rng)
        rows += bench.rows(f"{syllables}, shuffled", shuffled(verses, rng))
        rows.append(next(bench.rows(f"{syllables}, fluent", traded(verses))))
    print_table(("Syllables", "Of", *bench.judges), rows)


if __name__ == "__main__":
    main()
